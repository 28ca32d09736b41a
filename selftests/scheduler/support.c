// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the scheduler's tests share. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "support.h"

void must(long ret, const char *call, int line)
{
	if (!ret)
		return;
	fprintf(stderr, "# line %d: %s returned %ld\n", line, call, ret);
	abort();
}

struct ktrigger_scheduler *new_scheduler(void)
{
	const struct ktrigger_scheduler_config config = {
		.engine = getenv("KTRIGGER_MODULE") ? KTRIGGER_ENGINE_KERNEL :
						      KTRIGGER_ENGINE_PROCESS,
	};
	struct ktrigger_scheduler *s;

	MUST(ktrigger_scheduler_create(&s, &config, NULL));
	return s;
}

struct ktrigger_pool *new_pool(unsigned int threads, unsigned int queue)
{
	struct ktrigger_pool *pool;

	MUST(ktrigger_pool_create(&pool, threads, queue, NULL));
	return pool;
}

uint64_t add(struct ktrigger_scheduler *s, struct ktrigger_schedule schedule,
	     struct ktrigger_action action)
{
	uint64_t id;

	MUST(ktrigger_schedule(s, &schedule, &action, &id, NULL));
	return id;
}

uint64_t call_at(struct ktrigger_scheduler *s, uint64_t deadline,
		 ktrigger_action_fn *run, void *data)
{
	uint64_t id;

	MUST(ktrigger_call_at(s, deadline, run, data, &id));
	return id;
}

uint64_t next_due(struct ktrigger_scheduler *s, uint64_t id)
{
	uint64_t due;

	MUST(ktrigger_next_due(s, id, &due));
	return due;
}

void turn(struct ktrigger_scheduler *s)
{
	struct pollfd fd = { .fd = ktrigger_scheduler_fd(s), .events = POLLIN };

	MUST(poll(&fd, 1, -1) != 1);
	MUST(ktrigger_scheduler_dispatch(s) < 0);
}

void run_for(struct ktrigger_scheduler *s, uint64_t delay)
{
	struct probe marker = {};

	call_at(s, ktrigger_boottime() + delay, note, &marker);
	while (!marker.begun)
		turn(s);
}

void note(const struct ktrigger_event *event)
{
	static atomic_flag busy = ATOMIC_FLAG_INIT;
	struct probe *probe = event->data;
	bool last;

	WAIT_FOR(!atomic_flag_test_and_set(&busy));
	if (probe->begun < PROBE_EVENTS)
		probe->events[probe->begun] = *event;
	last = probe->limit == probe->begun + 1;
	probe->begun++;
	atomic_flag_clear(&busy);
	if (last)
		MUST(ktrigger_unschedule(event->scheduler, event->id));
}

void hold(const struct ktrigger_event *event)
{
	struct probe *probe = event->data;

	note(event);
	WAIT_FOR(probe->open || ktrigger_released(event));
	probe->released += ktrigger_released(event);
	probe->ended++;
}

void note_refusal(const struct ktrigger_event *event, int reason)
{
	struct probe *probe = event->data;

	probe->reason = reason;
	probe->refusals++;
}

void note_done(void *data)
{
	struct probe *probe = data;

	probe->done++;
}

struct ktrigger_action probing(ktrigger_action_fn *run, struct probe *probe,
			       struct ktrigger_pool *pool)
{
	return (struct ktrigger_action){
		.run = run,
		.data = probe,
		.pool = pool,
		.done = note_done,
	};
}

uint64_t draw(uint64_t *state, uint64_t bound)
{
	*state ^= *state << 13;
	*state ^= *state >> 7;
	*state ^= *state << 17;
	return *state % bound;
}
