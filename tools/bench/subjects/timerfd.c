// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A timerfd for each timer. */
#include <sys/timerfd.h>

#include "edges.h"

struct timerfds {
	int epoll;
	int fds[];
};

static void *open_timerfds(size_t capacity)
{
	struct timerfds *set =
		subject_memory(sizeof(*set) + capacity * sizeof(set->fds[0]));

	set->epoll = edges_create();
	return set;
}

static void arm(int fd, uint64_t deadline)
{
	struct itimerspec time = { .it_value = to_timespec(deadline) };

	must(timerfd_settime(fd, TFD_TIMER_ABSTIME, &time, NULL),
	     "timerfd_settime");
}

static void add(void *self, uint32_t first, const uint64_t *deadlines,
		size_t count, uint64_t period)
{
	struct timerfds *set = self;

	for (size_t i = 0; i < count; i++) {
		int fd = must(timerfd_create(CLOCK_MONOTONIC, 0),
			      "timerfd_create");

		set->fds[first + i] = fd;
		arm(fd, deadlines[i]);
		edges_watch(set->epoll, fd, first + i);
	}
}

static void move(void *self, const uint32_t *timers, const uint64_t *deadlines,
		 size_t count)
{
	struct timerfds *set = self;

	for (size_t i = 0; i < count; i++)
		arm(set->fds[timers[i]], deadlines[i]);
}

static void cancel(void *self, const uint32_t *timers, size_t count)
{
	struct timerfds *set = self;

	for (size_t i = 0; i < count; i++)
		arm(set->fds[timers[i]], 0);
}

static void turn(void *self, bool block)
{
	struct timerfds *set = self;

	edges_turn(set->epoll, block);
}

SUBJECT(timerfd, .name = "timerfd", .flags = SUBJECT_SAMPLED,
	.open = open_timerfds, .add = add, .move = move, .cancel = cancel,
	.turn = turn);
