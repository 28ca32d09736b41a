// SPDX-License-Identifier: GPL-2.0 OR MIT
/* 100,000 firings a second at random times, among as many far timers. */
#include "workload.h"

#define MEAN_GAP (10 * MICROSECOND)

struct steady_result {
	size_t stride;
	double cpu;
	uint64_t median;
	uint64_t p99;
	uint64_t worst;
};

static void rank_lateness(const uint64_t *due, size_t n,
			  struct steady_result *result)
{
	uint64_t *lateness = harness_memory(n * sizeof(*lateness));

	for (size_t i = 0; i < n; i++)
		lateness[i] = delivery_lateness(due, i);
	sort_times(lateness, n);
	result->median = lateness[n / 2];
	result->p99 = lateness[n * 99 / 100];
	result->worst = lateness[n - 1];
}

static void measure(const struct trial *trial, void *data)
{
	size_t n = trial->n;
	void *self = trial_open(trial, 2 * n);
	uint32_t *far_timers = sequence(n, n);
	uint64_t *far = far_deadlines(n);
	uint64_t opens = now() + burst_lead(trial);
	uint64_t *due = random_deadlines(n, opens, n * MEAN_GAP);
	struct steady_result *result = data;
	int64_t correction;
	uint64_t start;

	delivery_expect(n, result->stride);
	correction = meter_correction(trial);
	trial_add(trial, self, n, far, n, 0);
	trial_add(trial, self, 0, due, n, 0);
	trial->subject->turn(self, false);
	if (now() > opens)
		errx(1, "the adds ran past the first deadline");

	start = meter_read(trial);
	trial_await(trial, self, opens);
	result->cpu = meter_since(trial, start);

	trial_cancel(trial, self, far_timers, n);
	result->cpu += meter_correction(trial) - correction;
	delivery_check(due, n, 1, 0);
	rank_lateness(due, n, result);
}

/* Twice over, so that reading the clock at each firing is not in the cost. */
static void run(const struct trial *trial)
{
	struct steady_result exact = { .stride = 1 };
	struct steady_result sparse = { .stride = SPARSE };

	trial_run(trial, measure, &exact, sizeof(exact));
	trial_run(trial, measure, &sparse, sizeof(sparse));
	row("steady-p50", trial->n, "ns", exact.median);
	row("steady-p99", trial->n, "ns", exact.p99);
	row("steady-max", trial->n, "ns", exact.worst);
	row("steady-cpu", trial->n, meter_unit(trial), sparse.cpu / trial->n);
}

WORKLOAD(steady, .name = "steady", .run = run);
