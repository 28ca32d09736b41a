// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The calls that come by the million: add, move and cancel.
 *
 * Whatever is rare is a tail call, so that the usual case needs no stack frame.
 * Every static function here therefore returns with the lock dropped.
 */
#include <errno.h>

#include "arming.h"
#include "plan.h"
#include "slots.h"

static noinline int hurry(struct ktrigger_scheduler *s, uint64_t deadline)
{
	kt_arming_hurry(s, deadline);
	kt_unlock(&s->lock);
	return 0;
}

/* End a call that has gathered a move to @deadline. */
static inline int finish(struct ktrigger_scheduler *s, uint64_t deadline)
{
	if (!kt_arming_may_wait(s, deadline))
		return hurry(s, deadline);
	kt_unlock(&s->lock);
	return 0;
}

static inline int add(struct ktrigger_scheduler *s, uint64_t deadline,
		      ktrigger_action_fn *run, void *data, uint64_t *id)
{
	uint64_t new_id;
	struct kt_call_slot *slot = kt_slot_take(s, &new_id);

	slot->run = run;
	slot->data = data;
	kt_arming_gather(s, slot, deadline);
	if (id)
		*id = new_id;
	return finish(s, deadline);
}

static noinline int add_slowly(struct ktrigger_scheduler *s, uint64_t deadline,
			       ktrigger_action_fn *run, void *data,
			       uint64_t *id, bool locked)
{
	int ret;

	if (!locked)
		kt_lock_contended(&s->lock);
	ret = kt_slots_ensure_stock(s);
	if (!ret)
		return add(s, deadline, run, data, id);
	kt_unlock(&s->lock);
	return ret;
}

int ktrigger_call_at(struct ktrigger_scheduler *s, uint64_t deadline,
		     ktrigger_action_fn *run, void *data, uint64_t *id)
{
	bool locked;

	if (unlikely(!run))
		return -EINVAL;
	if (unlikely(deadline > INT64_MAX))
		return -ERANGE;

	locked = kt_lock_begin(&s->lock);
	if (unlikely(!locked || !s->stock))
		return add_slowly(s, deadline, run, data, id, locked);
	return add(s, deadline, run, data, id);
}

/* The slot of a trigger that ktrigger_call_at() made, or NULL. */
static inline struct kt_call_slot *find_call(struct ktrigger_scheduler *s,
					     uint64_t id)
{
	struct kt_call_slot *slot = kt_slot_find(s, id);

	return slot && !(slot->tag & KT_SLOT_PLANNED) ? slot : NULL;
}

static noinline int move_any(struct ktrigger_scheduler *s, uint64_t id,
			     uint64_t deadline, bool locked)
{
	struct kt_call_slot *slot;
	int ret = -ENOENT;

	if (!locked)
		kt_lock_contended(&s->lock);
	slot = kt_slot_find(s, id);
	if (slot && !(slot->tag & KT_SLOT_PLANNED)) {
		kt_arming_gather(s, slot, deadline);
		return finish(s, deadline);
	}
	if (slot)
		ret = kt_plan_move(slot->plan, deadline);
	kt_unlock(&s->lock);
	return ret;
}

int ktrigger_move_to(struct ktrigger_scheduler *s, uint64_t id,
		     uint64_t deadline)
{
	struct kt_call_slot *slot;

	if (unlikely(deadline > INT64_MAX))
		return -ERANGE;

	if (unlikely(!kt_lock_begin(&s->lock)))
		return move_any(s, id, deadline, false);
	slot = find_call(s, id);
	if (unlikely(!slot))
		return move_any(s, id, deadline, true);
	kt_arming_gather(s, slot, deadline);
	return finish(s, deadline);
}

static noinline int cancel_any(struct ktrigger_scheduler *s, uint64_t id,
			       bool locked)
{
	struct kt_call_slot *slot;

	if (!locked)
		kt_lock_contended(&s->lock);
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

int ktrigger_unschedule(struct ktrigger_scheduler *s, uint64_t id)
{
	struct kt_call_slot *slot;

	if (unlikely(!kt_lock_begin(&s->lock)))
		return cancel_any(s, id, false);
	slot = find_call(s, id);
	/* Cancelling the last one may have to end a blocking run. */
	if (unlikely(!slot || s->running == id || s->live == 1))
		return cancel_any(s, id, true);
	kt_slot_free(s, id);
	kt_arming_gather_idle(s, slot);
	return finish(s, KT_DISARMED);
}
