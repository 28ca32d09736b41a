// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Firings at random times and an even rate, among as many far timers. */
#include "workload.h"

/**
 * struct pace - a rate of firings
 * @gap: the mean time between two
 * @rows: the names of the median, the 99th percentile, the worst and the cost
 */
struct pace {
	uint64_t gap;
	const char *rows[4];
};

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
	const struct pace *pace = trial->variant;
	size_t n = trial->n;
	void *self = trial_open(trial, 2 * n);
	uint32_t *far_timers = sequence(n, n);
	uint64_t *far = far_deadlines(n);
	uint64_t opens = now() + burst_lead(trial);
	uint64_t *due = random_deadlines(n, opens, n * pace->gap);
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
	const struct pace *pace = trial->variant;
	struct steady_result exact = { .stride = 1 };
	struct steady_result sparse = { .stride = SPARSE };

	trial_run(trial, measure, &exact, sizeof(exact));
	trial_run(trial, measure, &sparse, sizeof(sparse));
	row(pace->rows[0], trial->n, "ns", exact.median);
	row(pace->rows[1], trial->n, "ns", exact.p99);
	row(pace->rows[2], trial->n, "ns", exact.worst);
	row(pace->rows[3], trial->n, meter_unit(trial), sparse.cpu / trial->n);
}

static const struct pace fast = {
	10 * MICROSECOND,
	{ "steady-p50", "steady-p99", "steady-max", "steady-cpu" },
};

static const struct pace slow = {
	MILLISECOND,
	{ "calm-p50", "calm-p99", "calm-max", "calm-cpu" },
};

WORKLOAD(steady, .name = "steady", .run = run, .variant = &fast);
WORKLOAD(calm, .name = "calm", .run = run, .variant = &slow);
