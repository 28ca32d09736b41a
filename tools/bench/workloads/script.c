// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Scripts: operations written out beforehand, so that playing them is cheap. */
#include "script.h"

#include <assert.h>

#define MAX_STEPS 16384

struct step {
	uint64_t at;
	enum operation operation;
	size_t first;
	size_t count;
};

struct performance {
	void (*write)(struct script *script);
	bool control;
	double cost;
};

void script_do(struct script *script, uint64_t at, enum operation operation)
{
	assert(script->step_count < MAX_STEPS);
	script->steps[script->step_count++] =
		(struct step){ at, operation, script->operations, 0 };
}

void script_edit(struct script *script, uint64_t at, enum operation operation,
		 uint32_t timer, uint64_t deadline)
{
	size_t steps = script->step_count;

	assert(script->operations < SCRIPT_ROOM * script->n);
	if (!steps || script->steps[steps - 1].at != at ||
	    script->steps[steps - 1].operation != operation)
		script_do(script, at, operation);
	script->steps[script->step_count - 1].count++;
	script->timers[script->operations] = timer;
	script->deadlines[script->operations++] = deadline;
	/* A periodic timer is cancelled only after it has fired. */
	if (operation != CANCEL || !script->period)
		script->due[timer] = deadline;
}

/* Turn delays into deadlines, and return the time of the start. */
static uint64_t anchor(struct script *script, size_t timers)
{
	uint64_t origin = now() + 20 * (script->operations + timers);

	for (size_t i = 0; i < script->operations; i++)
		script->deadlines[i] += origin;
	for (size_t i = 0; i < timers; i++)
		if (script->due[i])
			script->due[i] += origin;
	return origin;
}

static void play_step(const struct trial *trial, void *self,
		      const struct script *script, const struct step *step)
{
	const uint64_t *deadlines = script->deadlines + step->first;
	const uint32_t *timers = script->timers + step->first;

	if (step->operation == ADD)
		trial_add(trial, self, timers[0], deadlines, step->count,
			  script->period);
	else if (step->operation == MOVE)
		trial_move(trial, self, timers, deadlines, step->count);
	else if (step->operation == CANCEL)
		trial_cancel(trial, self, timers, step->count);
	else if (step->operation == TURN)
		trial->subject->turn(self, false);
	else if (step->operation == AWAIT)
		delivery_await(trial->subject, self);
}

static void play(const struct trial *trial, void *data)
{
	size_t room = SCRIPT_ROOM * trial->n, timers = 0, firings = 0, done = 0;
	struct performance *performance = data;
	struct script script = {
		.n = trial->n,
		.control = performance->control,
		.span = 10 * MICROSECOND * MAX(trial->n, 10000),
		.times = 1,
		.due = harness_memory(room * sizeof(uint64_t)),
		.timers = harness_memory(room * sizeof(uint32_t)),
		.deadlines = harness_memory(room * sizeof(uint64_t)),
		.steps = harness_memory(MAX_STEPS * sizeof(struct step)),
	};
	uint64_t origin, start, at = 0;
	int64_t correction;
	double cost;
	void *self;

	performance->write(&script);
	for (size_t i = 0; i < script.operations; i++)
		timers = MAX(timers, script.timers[i] + 1);
	for (size_t i = 0; i < timers; i++)
		firings += script.due[i] ? script.times : 0;
	delivery_expect(firings, SPARSE);
	self = trial_open(trial, timers);
	sleep_until(origin = anchor(&script, timers));

	correction = meter_correction(trial);
	start = meter_read(trial);
	for (size_t i = 0; i < script.step_count; i++) {
		const struct step *step = &script.steps[i];

		if (step->at > at && origin + step->at > now())
			sleep_until(origin + step->at);
		at = step->at;
		play_step(trial, self, &script, step);
		done += step->count;
		if (step->operation == RESTART_METER) {
			start = meter_read(trial);
			done = 0;
		}
	}
	cost = meter_since(trial, start);
	cost += meter_correction(trial) - correction;
	performance->cost = cost / (done + firings);
	delivery_check(script.due, timers, script.times, script.period);
}

double script_cost(const struct trial *trial, void (*write)(struct script *),
		   bool control)
{
	struct performance performance = { write, control, 0 };

	trial_run(trial, play, &performance, sizeof(performance));
	return performance.cost;
}
