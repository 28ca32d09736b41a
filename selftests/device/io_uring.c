// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reading through io_uring. */
#include <liburing.h>

#include "fixture.h"

#define SIZE ((int)sizeof(struct ktrigger_firing))
/* IORING_OP_READ_MULTISHOT, which liburing 2.3 does not name. */
#define READ_MULTISHOT 49

static struct io_uring ring;

static struct io_uring_sqe *prepare_read(int fd, void *buffer, int size)
{
	struct io_uring_sqe *request;

	if (!ring.ring_fd)
		REQUIRE(!io_uring_queue_init(256, &ring, 0));
	request = io_uring_get_sqe(&ring);
	io_uring_prep_read(request, fd, buffer, size, -1);
	return request;
}

static void submit_read(int fd, void *buffer, int size)
{
	prepare_read(fd, buffer, size);
	REQUIRE(io_uring_submit(&ring) == 1);
}

static int complete(__u32 *flags)
{
	struct __kernel_timespec patience = { .tv_sec = PATIENCE / SECOND };
	struct io_uring_cqe *completion;
	int outcome;

	io_uring_submit(&ring);
	REQUIRE(!io_uring_wait_cqe_timeout(&ring, &completion, &patience));
	outcome = completion->res;
	if (flags)
		*flags = completion->flags;
	io_uring_cqe_seen(&ring, completion);
	return outcome;
}

TEST_F(device, read_waits_without_a_thread)
{
	struct ktrigger_firing firing = {};
	__u64 id;

	ASSERT_EQ(0, fcntl(self->fd, F_SETFL, 0));
	submit_read(self->fd, &firing, SIZE);
	EXPECT_EQ(0, io_uring_cq_ready(&ring));
	id = ADD(self->fd, .deadline = 5 * MS, .flags = KTRIGGER_RELATIVE);
	ASSERT_EQ(SIZE, complete(NULL));
	EXPECT_EQ(id, firing.id);
	EXPECT_NE(NULL,
		  strstr(read_text("/proc/self/status"), "Threads:\t1\n"));
}

TEST_F(device, queued_reads_each_get_a_firing)
{
	struct ktrigger_firing firings[8];
	int cookies = 0;

	for (int i = 0; i < 8; i++)
		submit_read(self->fd, &firings[i], SIZE);
	fill(self->fd, 8, now(CLOCK_MONOTONIC) + 5 * MS, 0, NULL);
	for (int i = 0; i < 8; i++)
		ASSERT_EQ(SIZE, complete(NULL));
	for (int i = 0; i < 8; i++)
		cookies |= 1 << firings[i].cookie;
	EXPECT_EQ(0xff, cookies);
}

/* Sorting these takes many of the steps that one attempt may not exceed. */
TEST_F(device, read_of_an_overdue_heap_completes)
{
	struct ktrigger_firing *untouched = before_bad_page(SIZE);

	fill(self->fd, 200000, 200000 * 1009, -1009, NULL);
	submit_read(self->fd, untouched, SIZE);
	ASSERT_EQ(SIZE, complete(NULL));
	EXPECT_EQ(199999, untouched->cookie);
}

TEST_F(device, destroy_ends_a_read)
{
	struct ktrigger_firing firing;

	submit_read(self->fd, &firing, SIZE);
	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_DESTROY, NULL));
	EXPECT_EQ(-ENODEV, complete(NULL));
}

/* Linux 6.1 has no such operation, and must then leave the firings alone. */
TEST_F(device, multishot_read)
{
	static struct ktrigger_firing buffers[128];
	struct io_uring_sqe *request = prepare_read(-1, NULL, 0);
	__u32 flags;

	io_uring_prep_provide_buffers(request, buffers, SIZE,
				      ARRAY_SIZE(buffers), 0, 0);
	ASSERT_EQ(0, complete(NULL));

	request = prepare_read(self->fd, NULL, 0);
	request->opcode = READ_MULTISHOT;
	request->flags = IOSQE_BUFFER_SELECT;
	ASSERT_EQ(1, io_uring_submit(&ring));
	/* Pairs: one read leaves a firing behind, and the next leaves none. */
	for (int i = 0; i < 100; i += 2) {
		fill(self->fd, 2, now(CLOCK_MONOTONIC) + MS, 0, NULL);
		if (!io_uring_opcode_supported(io_uring_get_probe_ring(&ring),
					       READ_MULTISHOT)) {
			EXPECT_EQ(-EINVAL, complete(NULL));
			take_in_order(self->fd, 0, 2);
			return;
		}
		for (int cookie = 0; cookie < 2; cookie++) {
			ASSERT_EQ(SIZE, complete(&flags));
			ASSERT_TRUE(flags & IORING_CQE_F_MORE);
			EXPECT_EQ(cookie,
				  buffers[flags >> IORING_CQE_BUFFER_SHIFT]
					  .cookie);
		}
	}
}

TEST_HARNESS_MAIN
