// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The calls that give a trigger a schedule, and ask what is next on it. */
#include <errno.h>

#include "arming.h"
#include "fail.h"
#include "plan.h"
#include "slots.h"

static uint64_t due_of_call(struct ktrigger_scheduler *s, uint64_t id)
{
	struct kt_call_slot *slot = kt_slot_of(s, id);
	struct ktrigger_info info = {};
	struct ktrigger_firing *firing;

	if (slot->tag & KT_SLOT_FIRED) {
		for (firing = s->next_firing; firing != s->firings_end;
		     firing++) {
			if (firing->cookie == (id & KT_SLOT_INDEX))
				return firing->due;
		}
		return 0;
	}
	kt_arming_flush(s);
	kt_arming_note(s, ktrigger_get(s->boot, slot->trigger, &info));
	return info.due;
}

int ktrigger_next_due(struct ktrigger_scheduler *s, uint64_t id, uint64_t *due)
{
	struct kt_call_slot *slot;

	kt_lock(&s->lock);
	slot = kt_slot_find(s, id);
	if (slot)
		*due = slot->tag & KT_SLOT_PLANNED ? slot->plan->due :
						     due_of_call(s, id);
	kt_unlock(&s->lock);
	return slot ? 0 : -ENOENT;
}

static int fail(struct ktrigger_error *error, int code)
{
	return kt_fail(error, code, "%s", ktrigger_strerror(code));
}

/* Find a timing's first time and take the lock, whether or not that fails. */
static int lock_with_first(struct ktrigger_scheduler *s,
			   struct kt_timing *timing, uint64_t *first,
			   struct ktrigger_error *error)
{
	bool on_wall = kt_timing_starts_on_wall(timing);
	uint64_t now;
	int ret;

	for (;;) {
		now = on_wall ? ktrigger_realtime() : 0;
		*first = kt_timing_first(timing, now);
		kt_lock(&s->lock);
		if (!*first)
			return kt_fail(
				error, -ERANGE,
				"the schedule has no first time before the end of its clock");
		if (!on_wall)
			return 0;
		ret = kt_wall_open(s, error);
		/* A step until now may be handled without this timing. */
		if (ret || ktrigger_realtime() >= now)
			return ret;
		kt_unlock(&s->lock);
	}
}

/* On success the plan has taken a reference to @timing. */
static int set_timing(struct kt_plan *plan, struct kt_timing *timing,
		      uint64_t first, struct ktrigger_error *error)
{
	bool on_wall = kt_timing_starts_on_wall(timing);
	int ret;

	ret = on_wall ? kt_wall_join(plan, error) : 0;
	if (ret)
		return ret;
	kt_timing_put(plan->timing);
	timing->references++;
	plan->timing = timing;
	kt_plan_void_firings(plan);
	kt_plan_arm(plan, first, on_wall);
	return 0;
}

static void attach_plan(struct kt_call_slot *slot, struct kt_plan *plan)
{
	slot->plan = plan;
	slot->tag |= KT_SLOT_PLANNED;
}

static int add_plan(struct ktrigger_scheduler *s,
		    const struct ktrigger_action *action,
		    struct kt_timing *timing, uint64_t first, uint64_t *id,
		    struct ktrigger_error *error)
{
	struct kt_plan *plan;
	int ret;

	ret = kt_slots_ensure_stock(s) ?: kt_plan_create(s, action, &plan);
	if (ret)
		return fail(error, ret);
	attach_plan(kt_slot_take(s, &plan->id), plan);
	ret = set_timing(plan, timing, first, error);
	if (ret)
		kt_plan_discard(plan);
	else if (id)
		*id = plan->id;
	return ret;
}

int ktrigger_schedule(struct ktrigger_scheduler *s,
		      const struct ktrigger_schedule *schedule,
		      const struct ktrigger_action *action, uint64_t *id,
		      struct ktrigger_error *error)
{
	struct kt_timing *timing;
	uint64_t first;
	int ret;

	if (!action->run)
		return kt_fail(error, -EINVAL, "the action has nothing to run");
	if (action->scope && action->scope->scheduler != s)
		return kt_fail(error, -EINVAL,
			       "the scope belongs to another scheduler");
	ret = kt_timing_create(&timing, schedule, error);
	if (ret)
		return ret;

	ret = lock_with_first(s, timing, &first, error);
	if (!ret)
		ret = add_plan(s, action, timing, first, id, error);
	kt_timing_put(timing);
	kt_unlock(&s->lock);
	return ret;
}

static int change_plan(struct ktrigger_scheduler *s, uint64_t id,
		       struct kt_timing *timing, uint64_t first,
		       struct ktrigger_error *error)
{
	struct kt_call_slot *slot = kt_slot_find(s, id);
	struct ktrigger_action action = {};
	struct kt_plan *plan;
	int ret;

	if (!slot)
		return fail(error, -ENOENT);
	if (slot->tag & KT_SLOT_PLANNED)
		return set_timing(slot->plan, timing, first, error);

	/* It came from ktrigger_call_at(), and needs a plan from now on. */
	action.run = slot->run;
	action.data = slot->data;
	ret = kt_plan_create(s, &action, &plan);
	if (ret)
		return fail(error, ret);
	plan->id = id;
	plan->due = 1; /* it may be armed */
	ret = set_timing(plan, timing, first, error);
	if (ret)
		kt_plan_put(plan);
	else
		attach_plan(slot, plan);
	return ret;
}

int ktrigger_reschedule(struct ktrigger_scheduler *s, uint64_t id,
			const struct ktrigger_schedule *schedule,
			struct ktrigger_error *error)
{
	struct kt_timing *timing;
	uint64_t first;
	int ret;

	ret = kt_timing_create(&timing, schedule, error);
	if (ret)
		return ret;

	ret = lock_with_first(s, timing, &first, error);
	if (!ret)
		ret = change_plan(s, id, timing, first, error);
	kt_timing_put(timing);
	kt_unlock(&s->lock);
	return ret;
}
