// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A burst of firings, and with the edits the cost of a timer's whole life. */
#include "workload.h"

struct burst_result {
	uint64_t lead;
	bool overran;
	double adding;
	double total;
	double first;
};

uint64_t burst_lead(const struct trial *trial)
{
	/* Idle time is free if counted, but background work is not. */
	uint64_t pause = 500 * MICROSECOND * MIN(trial->n, 1000);

	if (trial->counted)
		return pause + 40 * MICROSECOND * trial->n;
	return pause / 5 + MICROSECOND * trial->n;
}

struct burst burst_plan(const struct trial *trial, uint64_t lead)
{
	struct burst burst;

	delivery_expect(trial->n, SPARSE);
	burst.due = random_deadlines(trial->n, 0, BURST_WIDTH);
	burst.opens = now() + lead;
	for (size_t i = 0; i < trial->n; i++)
		burst.due[i] += burst.opens;
	return burst;
}

uint64_t burst_approach(const struct trial *trial, const struct burst *burst)
{
	return burst->opens - BURST_WIDTH - 2 * MICROSECOND * trial->n;
}

static void measure(const struct trial *trial, void *data)
{
	struct burst_result *result = data;
	void *self = trial_open(trial, trial->n);
	int64_t correction = meter_correction(trial);
	struct burst burst = burst_plan(trial, result->lead);
	uint64_t start = meter_read(trial);
	uint64_t earliest = UINT64_MAX;

	trial_add(trial, self, 0, burst.due, trial->n, 0);
	trial->subject->turn(self, false);
	result->adding = meter_since(trial, start);
	result->overran = now() > burst.opens - result->lead / 4;
	if (result->overran)
		return;
	trial_await(trial, self, burst.opens);
	result->total = meter_since(trial, start);
	result->total += meter_correction(trial) - correction;

	delivery_check(burst.due, trial->n, 1, 0);
	for (size_t i = 0; i < trial->n; i++)
		earliest = MIN(earliest, burst.due[i]);
	result->first = delivery_first() - earliest;
}

static void run(const struct trial *trial)
{
	struct burst_result burst = { .lead = burst_lead(trial) };
	struct edit_costs far = edit_costs(trial);
	size_t n = trial->n;
	double fire;

	if (!trial->counted)
		burst.lead += 2 * far.add * n;
	do {
		trial_run(trial, measure, &burst, sizeof(burst));
		burst.lead *= 2;
	} while (burst.overran);

	/* Sorting done while adding is still the cost of firing. */
	fire = burst.total / n - MIN(far.add, burst.adding / n);
	row("fire", n, meter_unit(trial), fire);
	row("life", n, meter_unit(trial), far.add + far.move + fire);
	row("burst-first", n, "ns", burst.first);
}

WORKLOAD(life, .name = "life", .run = run);
