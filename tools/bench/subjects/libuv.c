// SPDX-License-Identifier: GPL-2.0 OR MIT
/* libuv's timers, which count whole milliseconds. */
#include <uv.h>

#include "../harness/delivery.h"
#include "../harness/support.h"

struct libuv {
	uv_loop_t loop;
	uv_timer_t timers[];
};

static void *open_libuv(size_t capacity)
{
	struct libuv *set =
		subject_memory(sizeof(*set) + capacity * sizeof(uv_timer_t));

	must_code(uv_loop_init(&set->loop), "uv_loop_init");
	return set;
}

static void fired(uv_timer_t *timer)
{
	delivered((uintptr_t)timer->data);
	/* Or a turn that began with the last firing would go on to block. */
	uv_stop(timer->loop);
}

/* @from is the loop's cached time. */
static void arm(uv_timer_t *timer, uint64_t from, uint64_t deadline)
{
	uint64_t due = howmany(deadline, MILLISECOND);

	must_code(uv_timer_start(timer, fired, due - MIN(from, due), 0),
		  "uv_timer_start");
}

static void add(void *self, uint32_t first, const uint64_t *deadlines,
		size_t count, uint64_t period)
{
	struct libuv *set = self;
	uint64_t from = uv_now(&set->loop);

	for (size_t i = 0; i < count; i++) {
		uv_timer_t *timer = &set->timers[first + i];

		uv_timer_init(&set->loop, timer);
		timer->data = (void *)(first + i);
		arm(timer, from, deadlines[i]);
	}
}

static void move(void *self, const uint32_t *timers, const uint64_t *deadlines,
		 size_t count)
{
	struct libuv *set = self;
	uint64_t from = uv_now(&set->loop);

	for (size_t i = 0; i < count; i++)
		arm(&set->timers[timers[i]], from, deadlines[i]);
}

static void cancel(void *self, const uint32_t *timers, size_t count)
{
	struct libuv *set = self;

	for (size_t i = 0; i < count; i++)
		uv_timer_stop(&set->timers[timers[i]]);
}

static void turn(void *self, bool block)
{
	struct libuv *set = self;

	uv_run(&set->loop, block ? UV_RUN_ONCE : UV_RUN_NOWAIT);
}

SUBJECT(libuv, .name = "libuv", .flags = SUBJECT_SAMPLED | SUBJECT_OVERSLEEPS,
	.open = open_libuv, .add = add, .move = move, .cancel = cancel,
	.turn = turn);
