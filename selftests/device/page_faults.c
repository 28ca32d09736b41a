// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A caller that is stalled in a page fault stalls nobody else. */
#include <linux/userfaultfd.h>
#include <sys/syscall.h>

#include "fixture.h"

struct stall {
	long (*action)(int fd, void *page);
	int fd;
	int faults;
	void *page;
	pthread_t thread;
	long result;
};

static void *run_action(void *argument)
{
	struct stall *stall = argument;

	stall->result = stall->action(stall->fd, stall->page);
	return NULL;
}

/* Return once @action waits for its page, which will be full of zeros. */
static void begin_stall(struct stall *stall, int fd,
			long (*action)(int fd, void *page))
{
	struct uffdio_api api = { .api = UFFD_API };
	struct uffdio_register range = { .mode = UFFDIO_REGISTER_MODE_MISSING };
	struct uffd_msg message;

	stall->action = action;
	stall->fd = fd;
	stall->faults = syscall(SYS_userfaultfd, 0);
	stall->page = before_bad_page(PAGE);
	range.range = (struct uffdio_range){ POINTER(stall->page), PAGE };
	REQUIRE(!call(stall->faults, UFFDIO_API, &api));
	REQUIRE(!call(stall->faults, UFFDIO_REGISTER, &range));
	REQUIRE(!pthread_create(&stall->thread, NULL, run_action, stall));
	REQUIRE(read(stall->faults, &message, sizeof(message)) > 0);
}

static long end_stall(struct stall *stall)
{
	close(stall->faults);
	pthread_join(stall->thread, NULL);
	return stall->result;
}

static long read_into(int fd, void *page)
{
	return result(read(fd, page, PAGE));
}

static long add_with(int fd, void *items, void *ids, void *errors)
{
	struct ktrigger_add item = {};
	__u64 id;
	struct ktrigger_batch batch = { POINTER(items ?: &item),
					POINTER(ids ?: &id), POINTER(errors), 1,
					0 };

	return call(fd, KTRIGGER_IOC_ADD, &batch);
}

static long add_from(int fd, void *page)
{
	return add_with(fd, page, NULL, NULL);
}

static long add_ids_into(int fd, void *page)
{
	return add_with(fd, NULL, page, NULL);
}

static long add_errors_into(int fd, void *page)
{
	return add_with(fd, NULL, NULL, page);
}

static long cancel_from(int fd, void *page)
{
	struct ktrigger_batch batch = { .items = POINTER(page), .count = 1 };

	return call(fd, KTRIGGER_IOC_CANCEL, &batch);
}

static long list_into(int fd, void *page)
{
	struct ktrigger_list list = { .items = POINTER(page), .capacity = 1 };

	return call(fd, KTRIGGER_IOC_LIST, &list);
}

static long status_into(int fd, void *page)
{
	return call(fd, KTRIGGER_IOC_STATUS, page);
}

static long buckets_into(int fd, void *page)
{
	return call(fd, KTRIGGER_IOC_BUCKETS, page);
}

static long (*const ioctls[])(int fd, void *page) = {
	add_from,  add_ids_into, add_errors_into, cancel_from,
	list_into, status_into,	 buckets_into,
};

TEST_F(device, stalled_reader_holds_back_no_firing)
{
	struct stall stall;
	__u64 ids[4];

	fill(self->fd, 4, PAST, 1, ids);
	begin_stall(&stall, self->fd, read_into);
	EXPECT_EQ(ids[0], take(self->fd).id);
	EXPECT_EQ(0, cancel(self->fd, ids[1]));
	EXPECT_EQ(0, MOVE(self->fd, .id = ids[2], .deadline = FAR));
	ASSERT_EQ(sizeof(struct ktrigger_firing), end_stall(&stall));
	EXPECT_EQ(ids[3], ((struct ktrigger_firing *)stall.page)->id);
}

TEST_F(device, destroy_under_a_stalled_reader)
{
	struct stall stall;

	ADD(self->fd, .deadline = PAST);
	begin_stall(&stall, self->fd, read_into);
	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_DESTROY, NULL));
	EXPECT_EQ(-ENODEV, end_stall(&stall));
}

TEST_F(device, stalled_ioctl_holds_back_no_firing)
{
	for (size_t i = 0; i < ARRAY_SIZE(ioctls); i++) {
		int fd = CREATE(.clock = CLOCK_MONOTONIC);
		struct stall stall;
		__u64 id;

		ADD(fd, .deadline = FAR);
		begin_stall(&stall, fd, ioctls[i]);
		id = ADD(fd, .deadline = PAST);
		EXPECT_EQ(id, take(fd).id);
		EXPECT_LE(0, end_stall(&stall));
	}
}

TEST_F(device, signal_during_a_page_fault_fails_no_edit)
{
	struct stall stall;

	catch_signal(0);
	begin_stall(&stall, self->fd, add_from);
	ASSERT_EQ(0, pthread_kill(stall.thread, SIGUSR1));
	EXPECT_EQ(1, end_stall(&stall));
}

TEST_F(device, destroy_under_a_stalled_add)
{
	struct stall stall;

	begin_stall(&stall, self->fd, add_ids_into);
	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_DESTROY, NULL));
	EXPECT_EQ(-ENODEV, end_stall(&stall));
}

TEST_HARNESS_MAIN
