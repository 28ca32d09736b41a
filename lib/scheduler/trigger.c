// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The calls that add, change and cancel triggers. */
#include <errno.h>

#include "arming.h"
#include "../fail.h"
#include "plan.h"
#include "slots.h"

static int ensure_stock(struct ktrigger_scheduler *s)
{
	return s->stock ? 0 : kt_slots_restock(s);
}

int ktrigger_call_at(struct ktrigger_scheduler *s, uint64_t deadline,
		     ktrigger_action_fn *run, void *data, uint64_t *id)
{
	struct kt_call_slot *slot;
	uint64_t new_id;
	int ret;

	if (!run)
		return -EINVAL;
	if (deadline > INT64_MAX)
		return -ERANGE;

	kt_lock(&s->lock);
	ret = ensure_stock(s);
	if (!ret) {
		slot = kt_slot_take(s, &new_id);
		slot->run = run;
		slot->data = data;
		if (id)
			*id = new_id;
		kt_slot_arm(s, slot, deadline, 0);
	}
	kt_unlock(&s->lock);
	return ret;
}

static int move_plan(struct kt_plan *plan, uint64_t deadline)
{
	if (plan->on_wall)
		return -EINVAL;
	plan->edits++;
	/* To a plan zero means unarmed, and one is just as long past. */
	kt_plan_arm(plan, deadline ?: 1, false);
	return 0;
}

int ktrigger_move_to(struct ktrigger_scheduler *s, uint64_t id,
		     uint64_t deadline)
{
	struct kt_call_slot *slot;
	int ret = 0;

	if (deadline > INT64_MAX)
		return -ERANGE;

	kt_lock(&s->lock);
	slot = kt_slot_find(s, id);
	if (!slot)
		ret = -ENOENT;
	else if (slot->tag & KT_SLOT_PLANNED)
		ret = move_plan(slot->plan, deadline);
	else
		kt_slot_arm(s, slot, deadline, 0);
	kt_unlock(&s->lock);
	return ret;
}

int ktrigger_unschedule(struct ktrigger_scheduler *s, uint64_t id)
{
	struct kt_call_slot *slot;

	kt_lock(&s->lock);
	slot = kt_slot_find(s, id);
	if (slot && (slot->tag & KT_SLOT_PLANNED)) {
		kt_plan_cancel(slot->plan);
	} else if (slot) {
		kt_slot_disarm(s, slot);
		kt_slot_free(s, id);
	}
	while (s->running == id && id && !kt_scheduler_is_dispatcher(s))
		kt_lock_await(&s->lock);
	kt_unlock(&s->lock);
	return slot ? 0 : -ENOENT;
}

static uint64_t due_of_call(struct ktrigger_scheduler *s, uint64_t id)
{
	struct kt_call_slot *slot = kt_slot_of(s, id);
	struct ktrigger_info info = {};
	unsigned int i;

	if (slot->tag & KT_SLOT_FIRED) {
		for (i = s->firing_next; i < s->firing_count; i++) {
			if (s->firings[i].cookie == (id & KT_SLOT_INDEX))
				return s->firings[i].due;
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
	return kt_fail(error, code, "%s",
		       code == -ESHUTDOWN ? "the scope is stopped" :
					    ktrigger_strerror(code));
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
	plan->edits++;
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

	ret = ensure_stock(s) ?: kt_plan_create(s, action, &plan);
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
