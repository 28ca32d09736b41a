// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Filling ktrigger's batches and taking its firings, which is its cost too. */
#include "batch.h"

#include "../harness/delivery.h"

struct ktrigger_firing batch_firings[BATCH];

struct ktrigger_add *batch_adds(uint32_t first, const uint64_t *deadlines,
				size_t count, uint64_t period)
{
	static __thread struct ktrigger_add adds[BATCH];

	for (size_t i = 0; i < count; i++) {
		adds[i].cookie = first + i;
		adds[i].deadline = deadlines[i];
		adds[i].period = period;
	}
	return adds;
}

struct ktrigger_move *batch_moves(const uint64_t *ids, const uint32_t *timers,
				  const uint64_t *deadlines, size_t count)
{
	static __thread struct ktrigger_move moves[BATCH];

	for (size_t i = 0; i < count; i++) {
		moves[i].id = ids[timers[i]];
		moves[i].deadline = deadlines[i];
	}
	return moves;
}

uint64_t *batch_cancels(const uint64_t *ids, const uint32_t *timers,
			size_t count)
{
	static __thread uint64_t cancels[BATCH];

	for (size_t i = 0; i < count; i++)
		cancels[i] = ids[timers[i]];
	return cancels;
}

void batch_deliver(size_t count)
{
	for (size_t i = 0; i < count; i++)
		delivered(batch_firings[i].cookie);
}
