// SPDX-License-Identifier: GPL-2.0 OR MIT
/* libevent's timers, with its precise flag. */
#include <event2/event.h>
#include <event2/event_struct.h>

#include "../harness/delivery.h"
#include "../harness/support.h"

/*
 * Timeouts are relative, and count from a cached time only inside a callback.
 * So each batch is armed from one, and no timer pays for reading the clock.
 */
struct libevent {
	struct event_base *base;
	struct event editor;
	struct {
		uint32_t first;
		const uint32_t *timers;
		const uint64_t *deadlines;
		size_t count;
	} batch;
	struct event timers[];
};

static void fired(evutil_socket_t fd, short events, void *timer)
{
	delivered((uintptr_t)timer);
}

static void arm(struct event *timer, uint64_t from, uint64_t deadline)
{
	uint64_t due = howmany(deadline, MICROSECOND);
	uint64_t delay = due - MIN(from, due);
	struct timeval timeout = { delay / 1000000, delay % 1000000 };

	must(event_add(timer, &timeout), "event_add");
}

static void edit(evutil_socket_t fd, short events, void *self)
{
	struct libevent *set = self;
	const typeof(set->batch) batch = set->batch;
	uint64_t from = now() / MICROSECOND;

	event_base_update_cache_time(set->base);
	for (size_t i = 0; i < batch.count; i++) {
		size_t timer = batch.timers ? batch.timers[i] : batch.first + i;

		if (!batch.timers)
			evtimer_assign(&set->timers[timer], set->base, fired,
				       (void *)timer);
		arm(&set->timers[timer], from, batch.deadlines[i]);
	}
}

static void *open_libevent(size_t capacity)
{
	struct libevent *set =
		subject_memory(sizeof(*set) + capacity * sizeof(struct event));
	struct event_config *config = event_config_new();

	if (!config)
		errx(1, "event_config_new failed");
	event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER |
					      EVENT_BASE_FLAG_NOLOCK);
	set->base = event_base_new_with_config(config);
	if (!set->base)
		errx(1, "event_base_new_with_config failed");
	event_config_free(config);
	evtimer_assign(&set->editor, set->base, edit, set);
	return set;
}

static void turn(void *self, bool block)
{
	struct libevent *set = self;

	must(event_base_loop(set->base,
			     EVLOOP_ONCE | (block ? 0 : EVLOOP_NONBLOCK)),
	     "event_base_loop");
}

static void run_editor(struct libevent *set, typeof(set->batch) batch)
{
	set->batch = batch;
	event_active(&set->editor, EV_TIMEOUT, 0);
	turn(set, false);
}

static void add(void *self, uint32_t first, const uint64_t *deadlines,
		size_t count, uint64_t period)
{
	struct libevent *set = self;

	run_editor(set, (typeof(set->batch)){ first, NULL, deadlines, count });
}

static void move(void *self, const uint32_t *timers, const uint64_t *deadlines,
		 size_t count)
{
	struct libevent *set = self;

	run_editor(set, (typeof(set->batch)){ 0, timers, deadlines, count });
}

static void cancel(void *self, const uint32_t *timers, size_t count)
{
	struct libevent *set = self;

	for (size_t i = 0; i < count; i++)
		event_del(&set->timers[timers[i]]);
}

SUBJECT(libevent, .name = "libevent", .flags = SUBJECT_SAMPLED,
	.open = open_libevent, .add = add, .move = move, .cancel = cancel,
	.turn = turn);
