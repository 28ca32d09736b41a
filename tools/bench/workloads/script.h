/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Scripts: operations written out beforehand, so that playing them is cheap. */
#ifndef BENCH_SCRIPT_H
#define BENCH_SCRIPT_H

#include "workload.h"

enum operation {
	ADD,
	MOVE,
	CANCEL,
	/* One turn of the loop, without blocking. */
	TURN,
	/* Wait for every firing. */
	AWAIT,
	/* What came before was set-up, and is not in the cost. */
	RESTART_METER,
};

struct step;

/**
 * struct script - what to do and when, in nanoseconds from the start
 * @n: the trial's size
 * @control: write the same operations, but on random deadlines
 * @span: the scale of time, a second at 100,000
 * @period: of every timer, or zero
 * @times: how often a timer fires
 * @due: by timer, its last deadline, or zero if it is cancelled in time
 * @timers: by operation, the timer
 * @deadlines: by operation, the deadline
 * @operations: how many there are
 * @steps: runs of one operation at one time
 * @step_count: how many there are
 */
struct script {
	size_t n;
	bool control;
	uint64_t span;
	uint64_t period;
	unsigned int times;
	uint64_t *due;
	uint32_t *timers;
	uint64_t *deadlines;
	size_t operations;
	struct step *steps;
	size_t step_count;
};

/* A script has room for this many times @n timers, and as many operations. */
#define SCRIPT_ROOM 12

/* Timers are added in the order of their numbers. */
void script_edit(struct script *script, uint64_t at, enum operation operation,
		 uint32_t timer, uint64_t deadline);
void script_do(struct script *script, uint64_t at, enum operation operation);

/* Write a script with @write and play it. Returns the cost of an operation. */
double script_cost(const struct trial *trial, void (*write)(struct script *),
		   bool control);

#endif /* BENCH_SCRIPT_H */
