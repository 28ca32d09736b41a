// SPDX-License-Identifier: GPL-2.0 OR MIT
/* read(): its buffers, and what ends its sleep. */
#include <sys/uio.h>

#include "fixture.h"

#define SIZE ((long)sizeof(struct ktrigger_firing))

TEST_F(device, returns_whole_firings)
{
	struct ktrigger_firing firings[3];

	memset(firings, POISON, sizeof(firings));
	EXPECT_EQ(-EAGAIN, result(read(self->fd, firings, sizeof(firings))));
	fill(self->fd, 3, PAST, 1, NULL);
	EXPECT_EQ(-EINVAL, result(read(self->fd, firings, SIZE - 1)));
	EXPECT_TRUE(is_poisoned(firings, sizeof(firings)));

	EXPECT_EQ(2 * SIZE, read(self->fd, firings, sizeof(firings) - 1));
	EXPECT_EQ(1, firings[1].cookie);
	EXPECT_EQ(PAST + 1, firings[1].due);
	EXPECT_EQ(0, firings[1].missed);
	EXPECT_EQ(KTRIGGER_FIRING_LAST, firings[1].flags);
	EXPECT_EQ(0, firings[1].reserved);
	EXPECT_TRUE(is_poisoned(&firings[2], SIZE));
	EXPECT_EQ(2, take(self->fd).cookie);
}

TEST_F(device, firing_may_straddle_vectors)
{
	struct ktrigger_firing firings[2];
	struct iovec parts[] = {
		{ firings, 5 },
		{ NULL, 0 },
		{ (char *)firings + 5, sizeof(firings) - 5 },
	};

	fill(self->fd, 2, PAST, 1, NULL);
	ASSERT_EQ(2 * SIZE, readv(self->fd, parts, ARRAY_SIZE(parts)));
	EXPECT_EQ(PAST, firings[0].due);
	EXPECT_EQ(PAST + 1, firings[1].due);
}

TEST_F(device, bad_buffer_loses_nothing)
{
	static const int cuts[] = { 0, 1, 63, 64, 65, 300 };
	/* Hidden from the compiler, which would refuse the overrun. */
	volatile size_t claimed = 500 * SIZE;

	for (size_t i = 0; i < ARRAY_SIZE(cuts); i++) {
		struct ktrigger_firing *room =
			before_bad_page(cuts[i] * SIZE + 16);
		long taken = 0;
		long size;

		fill(self->fd, 500, PAST, 1, NULL);
		while ((size = result(read(self->fd, room + taken, claimed))) >
		       0)
			taken += size / SIZE;
		EXPECT_EQ(-EFAULT, size);
		ASSERT_EQ(cuts[i], taken);
		for (long j = 0; j < taken; j++)
			ASSERT_EQ(j, room[j].cookie);
		EXPECT_EQ(POLLIN, events(self->fd));
		take_in_order(self->fd, taken, 500 - taken);
	}
	EXPECT_EQ(500 * ARRAY_SIZE(cuts), status_of(self->fd).fired);
}

TEST_F(device, bad_buffer_advances_no_period)
{
	__u64 id = ADD(self->fd, .deadline = PAST, .period = FAR, .count = 2);

	EXPECT_EQ(-EFAULT,
		  result(read(self->fd, before_bad_page(SIZE - 1), SIZE)));
	EXPECT_EQ(2, info_of(self->fd, id).count);
	EXPECT_EQ(PAST, take(self->fd).due);
}

TEST_F(device, nowait_does_not_block)
{
	struct ktrigger_firing firing;
	struct iovec part = { &firing, SIZE };

	ASSERT_EQ(0, fcntl(self->fd, F_SETFL, 0));
	EXPECT_EQ(-EAGAIN, result(preadv2(self->fd, &part, 1, -1, RWF_NOWAIT)));
	ADD(self->fd, .deadline = PAST);
	EXPECT_EQ(SIZE, preadv2(self->fd, &part, 1, -1, RWF_NOWAIT));
}

TEST_F(device, sleeper_follows_edits)
{
	__u64 far = ADD(self->fd, .deadline = FAR);
	struct reader reader;
	__u64 near;

	start_reader(&reader, self->fd);
	near = ADD(self->fd, .deadline = 5 * MS, .flags = KTRIGGER_RELATIVE);
	ASSERT_EQ(SIZE, join_reader(&reader));
	EXPECT_EQ(near, reader.firing.id);

	start_reader(&reader, self->fd);
	ASSERT_EQ(0, MOVE(self->fd, .id = far, .deadline = PAST));
	ASSERT_EQ(SIZE, join_reader(&reader));
	EXPECT_EQ(far, reader.firing.id);
}

TEST_F(device, each_sleeper_wakes_the_next)
{
	struct reader readers[4];
	int cookies = 0;

	for (int i = 0; i < 4; i++)
		start_reader(&readers[i], self->fd);
	fill(self->fd, 4, now(CLOCK_MONOTONIC) + 5 * MS, 0, NULL);
	for (int i = 0; i < 4; i++) {
		ASSERT_EQ(SIZE, join_reader(&readers[i]));
		cookies |= 1 << readers[i].firing.cookie;
	}
	EXPECT_EQ(0xf, cookies);
}

TEST_F(device, resume_wakes_a_sleeper)
{
	struct reader reader;

	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_PAUSE, NULL));
	ADD(self->fd, .deadline = PAST);
	start_reader(&reader, self->fd);
	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_RESUME, NULL));
	EXPECT_EQ(SIZE, join_reader(&reader));
}

TEST_F(device, signal_ends_a_sleep)
{
	struct reader reader;

	catch_signal(0);
	start_reader(&reader, self->fd);
	pthread_kill(reader.thread, SIGUSR1);
	EXPECT_EQ(-EINTR, join_reader(&reader));
}

TEST_F(device, signal_restarts_a_sleep)
{
	struct reader reader;

	catch_signal(SA_RESTART);
	start_reader(&reader, self->fd);
	pthread_kill(reader.thread, SIGUSR1);
	ADD(self->fd, .deadline = 20 * MS, .flags = KTRIGGER_RELATIVE);
	EXPECT_EQ(SIZE, join_reader(&reader));
}

TEST_F(device, interrupted_sleeper_passes_its_wake_on)
{
	catch_signal(0);
	for (int round = 0; round < 20; round++) {
		struct reader first, second;

		start_reader(&first, self->fd);
		start_reader(&second, self->fd);
		pthread_kill(first.thread, SIGUSR1);
		ADD(self->fd, .deadline = PAST);
		if (join_reader(&first) == SIZE)
			ADD(self->fd, .deadline = PAST);
		ASSERT_EQ(SIZE, join_reader(&second));
	}
}

TEST_F(device, close_under_a_sleeper)
{
	int fd = CREATE(.name = "shared");
	struct reader reader;

	start_reader(&reader, fd);
	ASSERT_EQ(0, close(fd));
	ADD(open_named(0, "shared", READ_WRITE), .cookie = 7, .deadline = PAST);
	ASSERT_EQ(SIZE, join_reader(&reader));
	EXPECT_EQ(7, reader.firing.cookie);
}

TEST_F(device, sleeper_holds_the_last_reference)
{
	struct reader reader;

	catch_signal(0);
	fill(self->fd, 1000, FAR, 1, NULL);
	start_reader(&reader, self->fd);
	ASSERT_EQ(0, close(self->fd));
	pthread_kill(reader.thread, SIGUSR1);
	EXPECT_EQ(-EINTR, join_reader(&reader));
}

TEST_F(device, destroy_wakes_every_sleeper)
{
	struct reader readers[3];

	for (int i = 0; i < 3; i++)
		start_reader(&readers[i], self->fd);
	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_DESTROY, NULL));
	for (int i = 0; i < 3; i++)
		EXPECT_EQ(-ENODEV, join_reader(&readers[i]));
}

TEST_HARNESS_MAIN
