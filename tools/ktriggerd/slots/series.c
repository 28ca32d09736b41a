// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The series of a job's slots: finding them and counting them. */
#include "slots.h"

/* Missed calendar slots are counted one by one; all jobs share this budget. */
#define COUNT_BUDGET 1000000
#define COUNT_MIN 20

uint64_t slot_after(const struct job *job, uint64_t time)
{
	/* Every node of a cluster must have the same slots. */
	return job_def_next(job->def,
			    job->def->cluster ? 0 : job->now.state.origin,
			    time);
}

uint64_t slot_before(const struct job *job, uint64_t known, uint64_t end)
{
	for (;;) {
		uint64_t slot = slot_after(job, known), middle;

		if (!slot || slot >= end)
			return known;
		known = slot;
		middle = known + (end - known) / 2;
		slot = slot_after(job, middle);
		if (slot && slot < end)
			known = slot;
		else
			end = middle + 1;
	}
}

void slots_count(const struct job *job, struct record *stretch)
{
	uint64_t most = MAX(COUNT_BUDGET / job->daemon->job_count, COUNT_MIN);
	uint64_t slot = stretch->due;

	if (job->def->every) {
		stretch->count = (stretch->last - slot) / job->def->every + 1;
		return;
	}
	for (stretch->count = 1; slot < stretch->last && stretch->count < most;
	     stretch->count++)
		slot = slot_after(job, slot);
	stretch->at_least = slot < stretch->last ||
			    job->def->when == JOB_WHEN_PLUGIN;
}

uint64_t slot_delay(const struct job *job)
{
	return job->def->cluster ? 0 : job->jitter;
}

uint64_t slot_places(const struct job *job, uint64_t first, uint64_t last)
{
	return (last - first) / (job->def->every ?: SECOND);
}
