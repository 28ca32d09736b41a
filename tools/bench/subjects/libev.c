// SPDX-License-Identifier: GPL-2.0 OR MIT
/* libev's timers, moved by ev_timer_again(), which is its cheapest way. */
#include <ev.h>

#include "../harness/delivery.h"
#include "../harness/support.h"

struct libev {
	struct ev_loop *loop;
	ev_timer timers[];
};

static void *open_libev(size_t capacity)
{
	struct libev *set =
		subject_memory(sizeof(*set) + capacity * sizeof(ev_timer));

	set->loop = ev_loop_new(EVBACKEND_EPOLL);
	if (!set->loop)
		errx(1, "ev_loop_new failed");
	return set;
}

static void fired(struct ev_loop *loop, ev_timer *timer, int events)
{
	delivered((uintptr_t)timer->data);
}

/* Delays count from the loop's cached time, which this is no later than. */
static uint64_t refresh(struct libev *set)
{
	uint64_t time = now();

	ev_now_update(set->loop);
	return time;
}

static ev_tstamp delay(uint64_t from, uint64_t deadline)
{
	return (int64_t)(deadline - from) * 1e-9;
}

static void add(void *self, uint32_t first, const uint64_t *deadlines,
		size_t count, uint64_t period)
{
	struct libev *set = self;
	ev_tstamp repeat = delay(0, period);
	uint64_t from = refresh(set);

	for (size_t i = 0; i < count; i++) {
		ev_timer *timer = &set->timers[first + i];

		ev_timer_init(timer, fired, delay(from, deadlines[i]), repeat);
		timer->data = (void *)(first + i);
		ev_timer_start(set->loop, timer);
	}
}

static void move(void *self, const uint32_t *timers, const uint64_t *deadlines,
		 size_t count)
{
	struct libev *set = self;
	uint64_t from = refresh(set);

	for (size_t i = 0; i < count; i++) {
		ev_timer *timer = &set->timers[timers[i]];

		/* A repeat of zero would stop it. */
		timer->repeat = delay(from, MAX(deadlines[i], from + 1));
		ev_timer_again(set->loop, timer);
		timer->repeat = 0;
	}
}

static void cancel(void *self, const uint32_t *timers, size_t count)
{
	struct libev *set = self;

	for (size_t i = 0; i < count; i++)
		ev_timer_stop(set->loop, &set->timers[timers[i]]);
}

static void turn(void *self, bool block)
{
	struct libev *set = self;

	ev_run(set->loop, block ? EVRUN_ONCE : EVRUN_NOWAIT);
}

SUBJECT(libev, .name = "libev", .flags = SUBJECT_PERIODIC | SUBJECT_OVERSLEEPS,
	.open = open_libev, .add = add, .move = move, .cancel = cancel,
	.turn = turn);
