// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktrigger through the library's thin layer, in batches, on either engine. */
#include <ktrigger/handle.h>

#include "../harness/support.h"
#include "batch.h"

struct thin {
	struct ktrigger *handle;
	uint64_t ids[];
};

static void *create(size_t capacity, enum ktrigger_engine engine)
{
	struct thin *thin =
		subject_memory(sizeof(*thin) + capacity * sizeof(thin->ids[0]));
	struct ktrigger_config config = { .clock = CLOCK_MONOTONIC };
	struct ktrigger_error error;

	if (ktrigger_create(&thin->handle, &config, engine, &error))
		errx(1, "%s", error.message);
	return thin;
}

static void *open_kernel(size_t capacity)
{
	return create(capacity, KTRIGGER_ENGINE_KERNEL);
}

static void *open_process(size_t capacity)
{
	return create(capacity, KTRIGGER_ENGINE_PROCESS);
}

static void add(void *self, uint32_t first, const uint64_t *deadlines,
		size_t count, uint64_t period)
{
	struct ktrigger_add *adds = batch_adds(first, deadlines, count, period);
	struct thin *thin = self;

	must_code(ktrigger_add(thin->handle, adds, count,
			       batch_ids(thin->ids, first), NULL),
		  "ktrigger_add");
}

static void move(void *self, const uint32_t *timers, const uint64_t *deadlines,
		 size_t count)
{
	struct thin *thin = self;
	struct ktrigger_move *moves = batch_moves(thin->ids, timers, deadlines,
						  count);

	must_code(ktrigger_move(thin->handle, moves, count, NULL),
		  "ktrigger_move");
}

static void cancel(void *self, const uint32_t *timers, size_t count)
{
	struct thin *thin = self;
	uint64_t *ids = batch_cancels(thin->ids, timers, count);

	must_code(ktrigger_cancel(thin->handle, ids, count, NULL),
		  "ktrigger_cancel");
}

static void turn(void *self, bool block)
{
	struct ktrigger *handle = ((struct thin *)self)->handle;
	ssize_t count = block ? ktrigger_wait(handle, batch_firings, BATCH,
					      -1) :
				ktrigger_read(handle, batch_firings, BATCH);

	if (count != -EAGAIN)
		batch_deliver(must_code(count, "ktrigger_read"));
}

SUBJECT(kernel, .name = "ktrigger-thin",
	.flags = SUBJECT_MODULE | SUBJECT_PERIODIC | SUBJECT_THREADS,
	.open = open_kernel, .add = add, .move = move, .cancel = cancel,
	.turn = turn);
SUBJECT(process, .name = "ktrigger-process",
	.flags = SUBJECT_PERIODIC | SUBJECT_THREADS, .open = open_process,
	.add = add, .move = move, .cancel = cancel, .turn = turn);
