// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Running a plan's action, in the dispatcher or in a pool. */
#include <errno.h>
#include <ktrigger/pool.h>
#include <stdlib.h>

#include "plan.h"
#include "../pool/work.h"

/* One run of an action. It holds references to the plan and the timing. */
struct kt_run {
	struct ktrigger_work work; /* first, as the pool hands this back */
	struct ktrigger_event event;
	struct kt_plan *plan;
	struct kt_timing *timing;
	uint64_t edits;
	bool settles; /* the plan is unarmed until this run ends */
	bool in_action;

	LIST_ENTRY(kt_run) link;
};

struct kt_run *kt_run_alloc(void)
{
	return malloc(sizeof(struct kt_run));
}

static void begin_run(struct kt_run *run, struct kt_plan *plan, uint64_t due)
{
	*run = (struct kt_run){
		.event = {
			.scheduler = plan->scheduler,
			.id = plan->id,
			.data = plan->action.data,
			.due = due,
		},
		.plan = plan,
		.timing = plan->timing,
		.edits = plan->edits,
	};
	plan->references++;
	if (run->timing) {
		run->timing->references++;
		run->event.schedule = &run->timing->schedule;
	}
}

static bool is_void(const struct kt_run *run)
{
	return run->edits != run->plan->edits;
}

/* Go on with a schedule that waited for the action's end. */
static void settle(struct kt_run *run)
{
	struct kt_plan *plan = run->plan;
	struct kt_visit visit;
	uint64_t next;

	kt_scope_enter(plan->action.scope, &visit);
	next = kt_timing_after_action(run->timing, run->event.due);
	kt_scope_leave(plan->action.scope, &visit);
	if (is_void(run))
		return;
	if (next)
		kt_plan_arm(plan, next, false);
	else
		kt_plan_end(plan);
}

static void end_run(struct kt_run *run)
{
	if (run->settles && !is_void(run))
		settle(run);
	kt_timing_put(run->timing);
	kt_plan_put(run->plan);
}

static void call_action(struct kt_run *run)
{
	struct kt_plan *plan = run->plan;
	struct kt_visit visit;

	if (is_void(run))
		return;
	run->event.missed += plan->skipped;
	plan->skipped = 0;
	run->in_action = true;
	kt_scope_enter(plan->action.scope, &visit);
	plan->action.run(&run->event);
	kt_scope_leave(plan->action.scope, &visit);
	run->in_action = false;
}

static void pooled_call(struct ktrigger_work *work)
{
	struct kt_run *run = (struct kt_run *)work;
	struct ktrigger_scheduler *s = run->event.scheduler;

	kt_lock(&s->lock);
	call_action(run);
	kt_unlock(&s->lock);
}

static void keep_as_spare(struct kt_run *run)
{
	free(run->plan->spare);
	run->plan->spare = run;
}

/* Ending it may drop the lock, and by then the plan must have its spare. */
static void end_pooled_run(struct kt_run *run)
{
	struct kt_run copy = *run;

	LIST_REMOVE(run, link);
	keep_as_spare(run);
	end_run(&copy);
}

static void pooled_end(struct ktrigger_work *work)
{
	struct kt_run *run = (struct kt_run *)work;
	struct ktrigger_scheduler *s = run->event.scheduler;

	kt_lock(&s->lock);
	end_pooled_run(run);
	kt_unlock(&s->lock);
}

/* On success the pool's copy of @run has taken over its references. */
static int hand_to_pool(const struct kt_run *run, bool past_limit)
{
	struct kt_plan *plan = run->plan;
	struct kt_run *copy;
	int ret;

	copy = plan->spare ?: kt_run_alloc();
	if (!copy)
		return -ENOMEM;
	plan->spare = NULL;
	*copy = *run;
	copy->work.call = pooled_call;
	copy->work.end = pooled_end;
	copy->event.work = &copy->work;
	ret = kt_pool_queue(plan->action.pool, &copy->work, past_limit);
	if (ret)
		keep_as_spare(copy);
	else
		LIST_INSERT_HEAD(&plan->runs, copy, link);
	return ret;
}

/* A void run that a thread has only just taken will never begin. */
static bool has_work(const struct kt_plan *plan)
{
	const struct kt_run *run;

	LIST_FOREACH(run, &plan->runs, link) {
		if (run->in_action || !is_void(run))
			return true;
	}
	return false;
}

static void fire_in_pool(struct kt_run *run)
{
	struct kt_plan *plan = run->plan;
	bool overlaps = has_work(plan);
	struct kt_visit visit;
	int ret = -EALREADY;

	/* With nobody to tell, a refusal would lose the firing in silence. */
	if (!overlaps || !plan->action.skip_overlap)
		ret = hand_to_pool(run, !plan->action.refused &&
						(!overlaps || run->settles));
	if (!ret)
		return;

	plan->skipped += 1 + run->event.missed;
	if (plan->action.refused) {
		kt_scope_enter(plan->action.scope, &visit);
		plan->action.refused(&run->event, ret);
		kt_scope_leave(plan->action.scope, &visit);
	}
	end_run(run);
}

static void advance_calendar(struct kt_run *run)
{
	struct kt_plan *plan = run->plan;
	struct kt_visit visit;
	uint64_t next;

	kt_scope_enter(plan->action.scope, &visit);
	next = kt_timing_advance(run->timing, run->event.due,
				 &run->event.missed);
	kt_scope_leave(plan->action.scope, &visit);
	if (next && !is_void(run)) {
		kt_plan_arm(plan, next, true);
		run->settles = false;
	}
}

void kt_plan_fire(struct kt_plan *plan, const struct ktrigger_firing *firing)
{
	uint64_t period = plan->timing->schedule.period;
	struct kt_run run;

	begin_run(&run, plan, firing->due);
	run.event.missed = firing->missed;
	run.settles = firing->flags & KTRIGGER_FIRING_LAST;
	plan->due = run.settles ? 0 :
				  firing->due + (firing->missed + 1) * period;
	if (kt_is_calendar(&run.timing->schedule))
		advance_calendar(&run);

	if (plan->action.pool && !is_void(&run)) {
		fire_in_pool(&run);
		return;
	}
	call_action(&run);
	end_run(&run);
}

/* The runs are void and the plan is held, so no callback comes of this. */
void kt_plan_void_firings(struct kt_plan *plan)
{
	struct kt_run *run, *next;

	plan->edits++;
	for (run = LIST_FIRST(&plan->runs); run; run = next) {
		next = LIST_NEXT(run, link);
		if (kt_pool_withdraw(plan->action.pool, &run->work,
				     plan->cancelled))
			end_pooled_run(run);
	}
}

int ktrigger_submit(struct ktrigger_scheduler *s,
		    const struct ktrigger_action *action)
{
	struct kt_plan *plan;
	struct kt_run run;
	int ret;

	if (!action->run || !action->pool ||
	    (action->scope && action->scope->scheduler != s))
		return -EINVAL;

	kt_lock(&s->lock);
	ret = kt_plan_create(s, action, &plan);
	if (ret)
		goto out;
	begin_run(&run, plan, ktrigger_boottime());
	ret = hand_to_pool(&run, false);
	/* From here the run's reference is the only one. */
	plan->references--;
	if (ret)
		kt_plan_discard(plan);
out:
	kt_unlock(&s->lock);
	return ret;
}
