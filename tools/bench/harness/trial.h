/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A trial: one measurement of one subject, in a process of its own. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "../subjects/subject.h"

/**
 * struct trial - what to measure
 * @subject: the timer service
 * @n: how many timers
 * @seed: decides every deadline and order
 * @counted: a nanosecond here is an instruction
 * @variant: the workload's own parameter
 */
struct trial {
	const struct subject *subject;
	size_t n;
	uint64_t seed;
	bool counted;
	const void *variant;
};

/*
 * Call @measure in a fresh process, once the subject's code is warm, with a
 * copy of @result that is then copied back. Exits if that process fails.
 */
void trial_run(const struct trial *trial,
	       void (*measure)(const struct trial *trial, void *result),
	       void *result, size_t size);

/* An instance of the subject, which is closed when the trial ends. */
void *trial_open(const struct trial *trial, size_t capacity);

/* The subject's calls, for any number of timers. */
void trial_add(const struct trial *trial, void *self, uint32_t first,
	       const uint64_t *deadlines, size_t count, uint64_t period);
void trial_move(const struct trial *trial, void *self, const uint32_t *timers,
		const uint64_t *deadlines, size_t count);
void trial_cancel(const struct trial *trial, void *self, const uint32_t *timers,
		  size_t count);

/* Wait for every expected firing, of which none is due before @opens. */
void trial_await(const struct trial *trial, void *self, uint64_t opens);

#endif /* BENCH_TRIAL_H */
