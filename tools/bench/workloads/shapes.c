// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Shapes of load that nothing was tuned to. Each has a control: the same
 * operations at the same times, on random deadlines.
 */
#include <math.h>
#include <stdio.h>

#include "script.h"

/* One timeout in so many is left to fire. */
#define SELDOM 100
/* A stream of operations is cut into this many ticks for each span. */
#define TICKS 256

struct shape {
	const char *name;
	void (*write)(struct script *script);
};

/* The deadline of a timeout that will be moved or cancelled before it fires. */
static uint64_t doomed(const struct script *script, uint64_t deadline)
{
	return script->control ? random_far() : deadline;
}

/* Idle timeouts of one span, each pushed back three times a span. */
static void write_pushback(struct script *script)
{
	const size_t rounds = 9, ticks = TICKS / 3, n = script->n;
	uint64_t tick = script->span / TICKS, at = 0;
	uint32_t *order = sequence(0, n);

	for (size_t round = 0; round < rounds; round++) {
		for (size_t i = 0; i < n; i++) {
			uint64_t time = (round * n + i) * ticks * tick / n;
			uint64_t deadline = time + script->span;
			uint32_t timer = order[i];
			size_t last = timer % SELDOM ? rounds :
						       timer / SELDOM % rounds;

			while (time >= at + tick) {
				at += tick;
				script_do(script, at, TURN);
			}
			if (round < last)
				deadline = doomed(script, deadline);
			if (round <= last)
				script_edit(script, at, round ? MOVE : ADD,
					    timer, deadline);
		}
		shuffle(order, n);
	}
	for (size_t i = 0; i < n; i++)
		if (order[i] % SELDOM)
			script_edit(script, at, CANCEL, order[i], 0);
	script_do(script, at, AWAIT);
}

/* A stream of short timeouts, cancelled when four fifths have passed. */
static void write_cancelled(struct script *script)
{
	const size_t life = TICKS / 4, total = 4 * script->n;
	uint64_t tick = script->span / TICKS, at = 0;
	size_t added = 0, ended = 0;

	for (size_t step = 1; ended < total; step++, at += tick) {
		for (; added < MIN(total, step * script->n / life); added++) {
			uint64_t deadline = added * life * tick / script->n +
					    life * tick * 5 / 4;

			if (added % SELDOM)
				deadline = doomed(script, deadline);
			script_edit(script, at, ADD, added, deadline);
		}
		for (; step > life && ended < (step - life) * script->n / life;
		     ended++)
			if (ended % SELDOM)
				script_edit(script, at, CANCEL, ended, 0);
		script_do(script, at, TURN);
	}
	script_do(script, at, AWAIT);
}

/* Add to one burst and move to the next, climbing by @slope through each. */
static void write_slope(struct script *script, int slope)
{
	for (enum operation edit = ADD; edit <= MOVE; edit++) {
		uint64_t opens = script->span + edit * BURST_WIDTH;

		for (size_t i = 0; i < script->n; i++) {
			uint64_t rise = i * BURST_WIDTH / script->n;
			uint64_t offset = slope > 0 ? rise :
					  slope < 0 ? BURST_WIDTH - rise :
						      0;

			if (script->control)
				offset = random_below(BURST_WIDTH);
			script_edit(script, 0, edit, i, opens + offset);
		}
	}
	script_do(script, 0, AWAIT);
}

static void write_equal(struct script *script)
{
	write_slope(script, 0);
}

static void write_ascending(struct script *script)
{
	write_slope(script, 1);
}

static void write_descending(struct script *script)
{
	write_slope(script, -1);
}

/*
 * As many deadlines in each power of ten from a microsecond to ten years. Those
 * within a span fire, and the others are then cancelled.
 */
static void write_spread(struct script *script)
{
	const double range = 10.0 * 365 * 24 * HOUR / MICROSECOND;
	uint64_t span = script->span;

	for (size_t i = 0; i < script->n; i++) {
		double share = (double)random_below(SECOND) / SECOND;
		uint64_t deadline = MICROSECOND * pow(range, share);
		uint64_t uniform = 1 + random_below(span);
		uint64_t far = random_far();

		if (deadline > span)
			deadline = script->control ? far : deadline + span;
		else if (script->control)
			deadline = uniform;
		script_edit(script, 0, ADD, i, deadline);
	}
	for (size_t tick = 0; tick < TICKS; tick++)
		script_do(script, tick * span / TICKS, TURN);
	script_do(script, span, AWAIT);
	for (size_t i = 0; i < script->n; i++)
		if (script->due[i] > span)
			script_edit(script, span, CANCEL, i, 0);
}

/* Five periods; the control has a one-shot timer, added free, for each firing. */
static void write_periodic(struct script *script)
{
	const unsigned int periods = 5;
	uint64_t period = script->span / 2;
	size_t timers = script->control ? periods * script->n : script->n;

	if (!script->control) {
		script->period = period;
		script->times = periods;
	}
	for (size_t i = 0; i < timers; i++)
		script_edit(script, 0, ADD, i,
			    script->span + i / script->n * period +
				    random_below(BURST_WIDTH));
	script_do(script, 0, RESTART_METER);
	script_do(script, 0, AWAIT);
}

/* While a burst fires, as many again are added to it, or to a later one. */
static void write_during(struct script *script)
{
	uint64_t opens = script->span;
	uint64_t second = script->control ? 2 * opens : opens;

	for (size_t i = 0; i < script->n; i++)
		script_edit(script, 0, ADD, i,
			    opens + random_below(BURST_WIDTH));
	script_do(script, 0, TURN);
	for (size_t i = 0; i < script->n; i++) {
		uint64_t at = opens + (i - i % BATCH) * BURST_WIDTH / script->n;

		if (i % BATCH == 0)
			script_do(script, at, TURN);
		script_edit(script, at, ADD, script->n + i,
			    second + random_below(BURST_WIDTH));
	}
	script_do(script, opens, AWAIT);
}

static void run(const struct trial *trial)
{
	const struct shape *shape = trial->variant;
	char control[48];

	snprintf(control, sizeof(control), "%s-control", shape->name);
	row(shape->name, trial->n, meter_unit(trial),
	    script_cost(trial, shape->write, false));
	row(control, trial->n, meter_unit(trial),
	    script_cost(trial, shape->write, true));
}

#define SHAPE(word, flags)                                                   \
	static const struct shape word##_shape = { "shape-" #word,           \
						   write_##word };           \
	WORKLOAD(word, .name = "shape-" #word, .needs = (flags), .run = run, \
		 .variant = &word##_shape)

SHAPE(pushback, 0);
SHAPE(cancelled, 0);
SHAPE(equal, 0);
SHAPE(ascending, 0);
SHAPE(descending, 0);
SHAPE(spread, 0);
SHAPE(periodic, SUBJECT_PERIODIC);
SHAPE(during, 0);
