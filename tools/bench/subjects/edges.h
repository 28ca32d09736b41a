/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A descriptor for each timer, under edge-triggered epoll and never read. */
#ifndef BENCH_EDGES_H
#define BENCH_EDGES_H

#include <sys/epoll.h>

#include "../harness/delivery.h"
#include "../harness/support.h"

static inline int edges_create(void)
{
	return must(epoll_create1(0), "epoll_create1");
}

static inline void edges_watch(int epoll, int fd, uint32_t timer)
{
	struct epoll_event event = { EPOLLIN | EPOLLET, { .u32 = timer } };

	must(epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event), "epoll_ctl");
}

static inline void edges_turn(int epoll, bool block)
{
	static struct epoll_event events[BATCH];
	int count = must(epoll_wait(epoll, events, BATCH, block ? -1 : 0),
			 "epoll_wait");

	for (int i = 0; i < count; i++)
		delivered(events[i].data.u32);
}

#endif /* BENCH_EDGES_H */
