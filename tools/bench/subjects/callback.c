// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktrigger through the library's scheduler, with a call for each trigger. */
#include <ktrigger/scheduler.h>

#include "../harness/delivery.h"
#include "../harness/support.h"

struct callbacks {
	struct ktrigger_scheduler *scheduler;
	/* How far CLOCK_BOOTTIME is ahead, at most. */
	uint64_t offset;
	uint64_t ids[];
};

static void *create(size_t capacity, enum ktrigger_engine engine)
{
	struct callbacks *set =
		subject_memory(sizeof(*set) + capacity * sizeof(set->ids[0]));
	struct ktrigger_scheduler_config config = { .engine = engine };
	struct ktrigger_error error;
	uint64_t monotonic;

	if (ktrigger_scheduler_create(&set->scheduler, &config, &error))
		errx(1, "%s", error.message);
	monotonic = now();
	set->offset = ktrigger_boottime() - monotonic;
	return set;
}

static void *open_kernel(size_t capacity)
{
	return create(capacity, KTRIGGER_ENGINE_KERNEL);
}

static void *open_process(size_t capacity)
{
	return create(capacity, KTRIGGER_ENGINE_PROCESS);
}

static void fired(const struct ktrigger_event *event)
{
	delivered((uintptr_t)event->data);
	if (delivery_complete())
		ktrigger_scheduler_quit(event->scheduler);
}

static void add(void *self, uint32_t first, const uint64_t *deadlines,
		size_t count, uint64_t period)
{
	struct callbacks *set = self;

	for (size_t i = 0; i < count; i++)
		must_code(ktrigger_call_at(set->scheduler,
					   deadlines[i] + set->offset, fired,
					   (void *)(first + i),
					   &set->ids[first + i]),
			  "ktrigger_call_at");
}

static void move(void *self, const uint32_t *timers, const uint64_t *deadlines,
		 size_t count)
{
	struct callbacks *set = self;

	for (size_t i = 0; i < count; i++)
		must_code(ktrigger_move_to(set->scheduler, set->ids[timers[i]],
					   deadlines[i] + set->offset),
			  "ktrigger_move_to");
}

static void cancel(void *self, const uint32_t *timers, size_t count)
{
	struct callbacks *set = self;

	for (size_t i = 0; i < count; i++)
		must_code(ktrigger_unschedule(set->scheduler,
					      set->ids[timers[i]]),
			  "ktrigger_unschedule");
}

static void turn(void *self, bool block)
{
	struct callbacks *set = self;

	must_code(block ? ktrigger_scheduler_run(set->scheduler) :
			  ktrigger_scheduler_dispatch(set->scheduler),
		  "dispatch");
}

SUBJECT(kernel, .name = "ktrigger-callback", .flags = SUBJECT_MODULE,
	.open = open_kernel, .add = add, .move = move, .cancel = cancel,
	.turn = turn);
SUBJECT(process, .name = "ktrigger-callback-process", .open = open_process,
	.add = add, .move = move, .cancel = cancel, .turn = turn);
