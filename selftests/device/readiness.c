// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Edge-triggered epoll, and the eventfd that tells of readiness. */
#include <sys/epoll.h>

#include "fixture.h"

static int watch_edges(int fd)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };
	int epoll = epoll_create1(0);

	REQUIRE(!epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event));
	return epoll;
}

static int next_edge(int epoll, __u64 timeout)
{
	struct epoll_event event = {};

	REQUIRE(epoll_wait(epoll, &event, 1, timeout / MS) >= 0);
	return event.events;
}

static int notify(int fd, int event)
{
	struct ktrigger_notify request = { .fd = event };

	return call(fd, KTRIGGER_IOC_NOTIFY, &request);
}

/* Splitting is the worker's business, and must not show as readiness. */
TEST_F(device, readiness_is_not_spurious)
{
	struct ktrigger_firing firings[256];
	long left = 20000 * sizeof(*firings);

	fill(self->fd, 20000, now(CLOCK_MONOTONIC) + 100 * MS, 10007, NULL);
	while (left) {
		long size;

		ASSERT_EQ(POLLIN, await_events(self->fd));
		size = result(read(self->fd, firings, sizeof(firings)));
		ASSERT_LT(0, size);
		left -= size;
	}
	EXPECT_EQ(0, events(self->fd));
}

TEST_F(device, overdue_heap_is_read_without_eagain)
{
	fill(self->fd, 50000, 50000 * 1009, -1009, NULL);
	EXPECT_EQ(POLLIN, events(self->fd));
	EXPECT_LT(0, try_take(self->fd));
}

TEST_F(device, one_read_for_each_edge_is_enough)
{
	int epoll = watch_edges(self->fd);

	fill(self->fd, 100, PAST, 0, NULL);
	fill(self->fd, 100, now(CLOCK_MONOTONIC) + 10 * MS, MS / 2, NULL);
	for (int i = 0; i < 200; i++) {
		ASSERT_EQ(EPOLLIN, next_edge(epoll, PATIENCE));
		ASSERT_LT(0, try_take(self->fd));
	}
	EXPECT_EQ(0, next_edge(epoll, 0));
}

TEST_F(device, edges_for_resume_and_destroy)
{
	int epoll = watch_edges(self->fd);

	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_PAUSE, NULL));
	ADD(self->fd, .deadline = PAST);
	EXPECT_EQ(0, next_edge(epoll, 0));
	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_RESUME, NULL));
	EXPECT_EQ(EPOLLIN, next_edge(epoll, PATIENCE));
	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_DESTROY, NULL));
	EXPECT_EQ(EPOLLHUP, next_edge(epoll, PATIENCE));
}

TEST_F(device, edge_after_the_due_trigger_was_cancelled)
{
	int epoll = watch_edges(self->fd);
	__u64 first = ADD(self->fd, .deadline = PAST);

	ASSERT_EQ(EPOLLIN, next_edge(epoll, PATIENCE));
	ASSERT_EQ(0, cancel(self->fd, first));
	ASSERT_EQ(-EAGAIN, try_take(self->fd));
	ADD(self->fd, .deadline = 5 * MS, .flags = KTRIGGER_RELATIVE);
	EXPECT_EQ(EPOLLIN, next_edge(epoll, PATIENCE));
}

TEST_F(device, watched_before_it_is_bound)
{
	struct ktrigger_config config = {};
	int fd = open_device();
	int epoll = watch_edges(fd);

	EXPECT_EQ(EPOLLERR, next_edge(epoll, 0));
	ASSERT_EQ(0, call(fd, KTRIGGER_IOC_CREATE, &config));
	ADD(fd, .deadline = 5 * MS, .flags = KTRIGGER_RELATIVE);
	EXPECT_EQ(EPOLLIN, next_edge(epoll, PATIENCE));
}

TEST_F(device, one_read_for_each_notice_is_enough)
{
	int event = new_eventfd();

	ASSERT_EQ(0, notify(self->fd, event));
	EXPECT_EQ(0, signals(event));
	fill(self->fd, 20, now(CLOCK_MONOTONIC) + 5 * MS, 0, NULL);
	for (int i = 0; i < 20; i++) {
		WAIT_FOR(signals(event));
		ASSERT_LT(0, try_take(self->fd));
	}
	signals(event);
	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_DESTROY, NULL));
	EXPECT_LT(0, signals(event));
}

TEST_F(device, notice_comes_at_once_if_readable)
{
	int event = new_eventfd();

	ADD(self->fd, .deadline = PAST);
	ASSERT_EQ(0, notify(self->fd, event));
	EXPECT_LT(0, signals(event));
}

TEST_F(device, each_file_has_one_eventfd)
{
	int replaced = new_eventfd(), kept = new_eventfd(),
	    dropped = new_eventfd();
	int first = CREATE(.name = "shared");
	int second = open_named(0, "shared", READ_WRITE);
	int closed = open_named(0, "shared", READ_WRITE);

	ASSERT_EQ(0, notify(first, replaced));
	ASSERT_EQ(0, notify(first, kept));
	ASSERT_EQ(0, notify(second, dropped));
	ASSERT_EQ(0, notify(second, -1));
	ASSERT_EQ(0, notify(closed, dropped));
	close(closed);

	ADD(second, .deadline = PAST);
	WAIT_FOR(signals(kept));
	EXPECT_EQ(0, signals(replaced));
	EXPECT_EQ(0, signals(dropped));
}

TEST_F(device, refused_notify_keeps_the_old_eventfd)
{
	struct ktrigger_notify padded = { .fd = -1, .reserved = 1 };
	int event = new_eventfd();

	ASSERT_EQ(0, notify(self->fd, event));
	EXPECT_EQ(-EBADF, notify(self->fd, 999));
	EXPECT_EQ(-EBADF, notify(self->fd, -2));
	EXPECT_EQ(-EINVAL, notify(self->fd, self->fd));
	EXPECT_EQ(-EINVAL, call(self->fd, KTRIGGER_IOC_NOTIFY, &padded));
	EXPECT_EQ(-EOPNOTSUPP, notify(create_signalling(), event));
	ADD(self->fd, .deadline = PAST);
	WAIT_FOR(signals(event));
}

TEST_HARNESS_MAIN
