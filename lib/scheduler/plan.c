// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A plan's life, from its making to its action's @done. */
#include <errno.h>
#include <stdlib.h>

#include "arming.h"
#include "plan.h"
#include "../pool/work.h"
#include "slots.h"

int kt_plan_create(struct ktrigger_scheduler *s,
		   const struct ktrigger_action *action,
		   struct kt_plan **result)
{
	struct ktrigger_scope *scope = action->scope ?: &s->root;
	struct kt_plan *plan;

	if (!scope->started)
		return -ESHUTDOWN;
	plan = malloc(sizeof(*plan));
	if (!plan)
		return -ENOMEM;
	*plan = (struct kt_plan){
		.scheduler = s,
		.action = *action,
		.references = 1,
	};
	plan->action.scope = scope;
	if (action->pool) {
		plan->spare = kt_run_alloc();
		if (!plan->spare) {
			free(plan);
			return -ENOMEM;
		}
		kt_pool_get(action->pool);
	}
	LIST_INSERT_HEAD(&scope->plans, plan, in_scope);
	scope->unfinished++;
	s->live++;
	*result = plan;
	return 0;
}

void kt_plan_put(struct kt_plan *plan)
{
	struct ktrigger_scope *scope = plan->action.scope;
	struct ktrigger_scheduler *s = plan->scheduler;
	struct kt_visit visit;

	if (--plan->references)
		return;

	if (!plan->cancelled)
		LIST_REMOVE(plan, in_scope);
	if (plan->action.done) {
		kt_scope_enter(scope, &visit);
		plan->action.done(plan->action.data);
		kt_scope_leave(scope, &visit);
	}
	if (plan->action.pool)
		kt_pool_put(plan->action.pool);
	kt_timing_put(plan->timing);
	free(plan->spare);
	free(plan);
	if (!--scope->unfinished)
		kt_lock_announce(&s->lock);
	kt_scheduler_drop_live(s);
}

void kt_plan_discard(struct kt_plan *plan)
{
	plan->action.done = NULL;
	if (plan->id)
		kt_plan_end(plan);
	else
		kt_plan_put(plan);
}

/* Disarming clears the period, as a last firing has if it is unarmed. */
static void leave_boottime(struct kt_plan *plan)
{
	struct ktrigger_scheduler *s = plan->scheduler;

	if (plan->due && !plan->on_wall)
		kt_slot_disarm(s, kt_slot_of(s, plan->id));
}

void kt_plan_arm(struct kt_plan *plan, uint64_t due, bool on_wall)
{
	struct ktrigger_scheduler *s = plan->scheduler;
	struct kt_call_slot *slot = kt_slot_of(s, plan->id);

	if (on_wall) {
		leave_boottime(plan);
		slot->tag &= ~(uint64_t)KT_SLOT_FIRED;
		kt_wall_move(plan, due, 0);
	} else {
		if (plan->due && plan->on_wall)
			kt_wall_move(plan, 0, KTRIGGER_IDLE);
		kt_slot_arm(s, slot, due, plan->timing->schedule.period);
	}
	plan->on_wall = on_wall;
	plan->due = due;
}

int kt_plan_move(struct kt_plan *plan, uint64_t deadline)
{
	if (plan->on_wall)
		return -EINVAL;
	kt_plan_void_firings(plan);
	/* To a plan zero means unarmed, and one is just as long past. */
	kt_plan_arm(plan, deadline ?: 1, false);
	return 0;
}

/* The slot's reference passes to the caller. */
static void give_up_slot(struct kt_plan *plan)
{
	leave_boottime(plan);
	kt_wall_leave(plan);
	kt_slot_free(plan->scheduler, plan->id);
	plan->id = 0;
}

void kt_plan_end(struct kt_plan *plan)
{
	give_up_slot(plan);
	kt_plan_put(plan);
}

void kt_plan_cancel(struct kt_plan *plan)
{
	plan->cancelled = true;
	LIST_REMOVE(plan, in_scope);
	if (plan->id)
		give_up_slot(plan);
	else
		plan->references++;
	kt_plan_void_firings(plan);
	kt_plan_put(plan);
}
