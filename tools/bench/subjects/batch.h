/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Filling ktrigger's batches and taking its firings, which is its cost too. */
#ifndef BENCH_BATCH_H
#define BENCH_BATCH_H

#include <linux/ktrigger.h>

#include "subject.h"

/* Each returns this thread's one array of its kind, filled. */
struct ktrigger_add *batch_adds(uint32_t first, const uint64_t *deadlines,
				size_t count, uint64_t period);
struct ktrigger_move *batch_moves(const uint64_t *ids, const uint32_t *timers,
				  const uint64_t *deadlines, size_t count);
uint64_t *batch_cancels(const uint64_t *ids, const uint32_t *timers,
			size_t count);

extern struct ktrigger_firing batch_firings[BATCH];

/* Deliver the first @count of batch_firings. */
void batch_deliver(size_t count);

/* Where a batch's ids go: among those kept, unless the workload has no use. */
static inline uint64_t *batch_ids(uint64_t *ids, uint32_t first)
{
	return subject_forgets_ids ? ids : ids + first;
}

#endif /* BENCH_BATCH_H */
