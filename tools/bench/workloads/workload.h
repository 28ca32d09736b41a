/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Workloads: each is written once, runs on any subject and reports rows. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "../harness/delivery.h"
#include "../harness/meter.h"
#include "../harness/rows.h"
#include "../harness/support.h"
#include "../harness/trial.h"

/* How often the clock is read while firings are timed for their cost. */
#define SPARSE 256

/**
 * struct workload - something to do with timers
 * @name: as typed
 * @needs: the SUBJECT_* flags without which a subject cannot do it
 * @run: run its trials, and call row() for each result
 * @variant: becomes the trial's
 */
struct workload {
	const char *name;
	unsigned int needs;
	void (*run)(const struct trial *trial);
	const void *variant;
};

/* The linker gathers what WORKLOAD() declares. */
extern const struct workload *const __start_workloads[];
extern const struct workload *const __stop_workloads[];

#define WORKLOAD(variable, ...)                                  \
	static const struct workload variable = { __VA_ARGS__ }; \
	static const struct workload *const variable##_entry     \
		__attribute__((used, section("workloads"))) = &variable

/* The cost of each operation on far timers. */
struct edit_costs {
	double add;
	double move;
	double cancel;
};

/* Measure them, and report their rows. */
struct edit_costs edit_costs(const struct trial *trial);

#define BURST_WIDTH (10 * MILLISECOND)

/**
 * struct burst - timers that all fall due within BURST_WIDTH
 * @opens: when that window opens
 * @due: the timers' deadlines
 */
struct burst {
	uint64_t opens;
	uint64_t *due;
};

/* Choose the deadlines, with @lead to add them and prepare, and start a log. */
struct burst burst_plan(const struct trial *trial, uint64_t lead);

/* The usual lead, which is long enough for the slowest subject if counted. */
uint64_t burst_lead(const struct trial *trial);

/* From when a subject may be busy preparing for the burst. */
uint64_t burst_approach(const struct trial *trial, const struct burst *burst);

#endif /* BENCH_WORKLOAD_H */
