/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A plan is a trigger with a schedule and an action, or submitted work, which
 * has no slot. Any of these calls but the first three may drop the lock.
 */
#ifndef KT_PLAN_H
#define KT_PLAN_H

#include "state.h"
#include "timing.h"

struct kt_plan {
	struct ktrigger_scheduler *scheduler;
	struct ktrigger_action action; /* its scope is never NULL */
	struct kt_timing *timing;
	uint64_t id; /* zero once it has given up its slot */
	uint64_t due; /* zero while it is not armed */
	uint64_t edits; /* a firing from before an edit is void */
	uint64_t skipped;
	uint64_t wall_trigger; /* zero until it needs the wall clock */
	unsigned int references; /* its slot, its work, and callers */
	bool on_wall;
	bool cancelled;

	LIST_HEAD(, kt_run) runs; /* in its pool */
	struct kt_run *spare; /* memory for a run, whenever @runs is empty */

	LIST_ENTRY(kt_plan) in_scope;
	LIST_ENTRY(kt_plan) in_wall_plans;
};

/* Make a plan, with one reference. Returns -ESHUTDOWN or -ENOMEM. */
int kt_plan_create(struct ktrigger_scheduler *s,
		   const struct ktrigger_action *action,
		   struct kt_plan **result);

/* Arm it on the clock named, which for the wall takes kt_wall_join() first. */
void kt_plan_arm(struct kt_plan *plan, uint64_t due, bool on_wall);

/* As ktrigger_move_to(). */
int kt_plan_move(struct kt_plan *plan, uint64_t deadline);

void kt_plan_put(struct kt_plan *plan);

/* Undo kt_plan_create() without a word to the action. */
void kt_plan_discard(struct kt_plan *plan);

/* Its schedule is over; work in the pool goes on. */
void kt_plan_end(struct kt_plan *plan);

/* End it and release its work. */
void kt_plan_cancel(struct kt_plan *plan);

/* From firing.c */
struct kt_run *kt_run_alloc(void);
void kt_plan_fire(struct kt_plan *plan, const struct ktrigger_firing *firing);

/*
 * Drop the firings that have not begun, and if the plan is cancelled release
 * those that have. This keeps the lock.
 */
void kt_plan_void_firings(struct kt_plan *plan);

/* From wall.c */
int kt_wall_open(struct ktrigger_scheduler *s, struct ktrigger_error *error);
int kt_wall_join(struct kt_plan *plan, struct ktrigger_error *error);
void kt_wall_leave(struct kt_plan *plan);
void kt_wall_move(struct kt_plan *plan, uint64_t due, uint32_t flags);
void kt_wall_handle_step(struct ktrigger_scheduler *s);

#endif /* KT_PLAN_H */
