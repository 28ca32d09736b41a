// SPDX-License-Identifier: GPL-2.0 OR MIT
/* sd-event's time sources, with an accuracy of a microsecond. */
#include <systemd/sd-event.h>

#include "../harness/delivery.h"
#include "../harness/support.h"

struct sources {
	struct sd_event *loop;
	struct sd_event_source *timers[];
};

static void *open_sources(size_t capacity)
{
	struct sources *set =
		subject_memory(sizeof(*set) + capacity * sizeof(void *));

	must_code(sd_event_new(&set->loop), "sd_event_new");
	return set;
}

static int fired(sd_event_source *source, uint64_t due, void *timer)
{
	delivered((uintptr_t)timer);
	return 0;
}

static void add(void *self, uint32_t first, const uint64_t *deadlines,
		size_t count, uint64_t period)
{
	struct sources *set = self;

	for (size_t i = 0; i < count; i++)
		must_code(sd_event_add_time(set->loop, &set->timers[first + i],
					    CLOCK_MONOTONIC,
					    howmany(deadlines[i], MICROSECOND),
					    1, fired, (void *)(first + i)),
			  "sd_event_add_time");
}

static void move(void *self, const uint32_t *timers, const uint64_t *deadlines,
		 size_t count)
{
	struct sources *set = self;

	for (size_t i = 0; i < count; i++)
		must_code(sd_event_source_set_time(set->timers[timers[i]],
						   howmany(deadlines[i],
							   MICROSECOND)),
			  "sd_event_source_set_time");
}

static void cancel(void *self, const uint32_t *timers, size_t count)
{
	struct sources *set = self;

	for (size_t i = 0; i < count; i++)
		must_code(sd_event_source_set_enabled(set->timers[timers[i]],
						      SD_EVENT_OFF),
			  "sd_event_source_set_enabled");
}

static void turn(void *self, bool block)
{
	struct sources *set = self;

	must_code(sd_event_run(set->loop, block ? UINT64_MAX : 0),
		  "sd_event_run");
}

SUBJECT(sources, .name = "sd-event", .flags = SUBJECT_SAMPLED,
	.open = open_sources, .add = add, .move = move, .cancel = cancel,
	.turn = turn);
