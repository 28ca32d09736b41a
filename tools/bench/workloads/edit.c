// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Add far timers, move each, then cancel each: the last two in random order. */
#include "workload.h"

#define SAMPLE_TIME (500 * MILLISECOND)

/* Move the timers, or without @deadlines cancel them. Returns the cost of one. */
static double time_changes(const struct trial *trial, void *self,
			   const uint32_t *timers, const uint64_t *deadlines)
{
	const struct subject *subject = trial->subject;
	size_t batch = subject->flags & SUBJECT_SEARCHES ? BATCH / 4 : BATCH;
	bool sampled = subject->flags & SUBJECT_SAMPLED;
	uint64_t stop = now() + SAMPLE_TIME;
	uint64_t start = meter_read(trial);
	size_t done = 0;

	do {
		size_t count = MIN(batch, trial->n - done);

		if (deadlines)
			subject->move(self, timers + done, deadlines + done,
				      count);
		else
			subject->cancel(self, timers + done, count);
		done += count;
	} while (done < trial->n && !(sampled && now() > stop));
	subject->turn(self, false);
	return meter_since(trial, start) / done;
}

/* Each phase ends with a turn of the loop, so that deferred work is counted. */
static void measure(const struct trial *trial, void *result)
{
	size_t n = trial->n;
	uint64_t *first = far_deadlines(n);
	uint64_t *second = far_deadlines(n);
	uint32_t *moves = shuffle(sequence(0, n), n);
	uint32_t *cancels = shuffle(sequence(0, n), n);
	struct edit_costs *costs = result;
	void *self = trial_open(trial, n);
	uint64_t start;

	delivery_expect(0, 1);
	start = meter_read(trial);
	trial_add(trial, self, 0, first, n, 0);
	trial->subject->turn(self, false);
	costs->add = meter_since(trial, start) / n;
	costs->move = time_changes(trial, self, moves, second);
	costs->cancel = time_changes(trial, self, cancels, NULL);
}

struct edit_costs edit_costs(const struct trial *trial)
{
	struct edit_costs costs = {};

	trial_run(trial, measure, &costs, sizeof(costs));
	row("add", trial->n, meter_unit(trial), costs.add);
	row("move", trial->n, meter_unit(trial), costs.move);
	row("cancel", trial->n, meter_unit(trial), costs.cancel);
	return costs;
}

static void run(const struct trial *trial)
{
	edit_costs(trial);
}

WORKLOAD(edit, .name = "edit", .run = run);
