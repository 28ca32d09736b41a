// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Add, move and cancel: checking each element and carrying it out. */
#include "trie.h"

#define ADD_FLAGS (KTRIGGER_RELATIVE | KTRIGGER_IDLE | KTRIGGER_KEEP)
#define MOVE_FLAGS (KTRIGGER_RELATIVE | KTRIGGER_IDLE | KTRIGGER_SET_PERIOD)

/* Make @deadline absolute, and check it. */
static __always_inline int resolve(u64 *deadline, u32 flags, u64 now)
{
	if (unlikely(*deadline > KT_TIME_MAX))
		return -EINVAL;
	if (flags & KTRIGGER_RELATIVE) {
		*deadline += now;
		if (unlikely(*deadline > KT_TIME_MAX))
			return -ERANGE;
	}
	return 0;
}

/* Whether an element asks for more than one firing at an absolute time. */
static __always_inline bool is_special(u64 period, u32 count, u32 flags)
{
	return period | (count | (u64)flags << 32);
}

/* Find a chunk's slots first, so that their cache misses overlap. */
static __always_inline void find_slots(const struct kt_store *store,
				       const void *ids, size_t stride,
				       u32 count, struct kt_trigger **slots)
{
	for (struct kt_trigger **end = slots + count; slots < end; slots++) {
		*slots = kt_store_slot(store, *(const u64 *)ids);
		prefetchw(*slots);
		ids += stride;
	}
}

static bool period_valid(u64 period, u32 count)
{
	return period ? period <= KT_TIME_MAX : !count;
}

/*
 * @flags, @period and @count repeat the element's, so that the callers can
 * have a second copy compiled for the usual ones.
 */
static __always_inline int add_one(struct kt_core *core, u64 now,
				   const struct ktrigger_add *add, u32 flags,
				   u64 period, u32 count, u64 *id)
{
	u64 deadline = flags & KTRIGGER_IDLE ? 0 : add->deadline;
	struct kt_trigger *trigger;
	int error;

	if (flags & ~ADD_FLAGS || !period_valid(period, count))
		return -EINVAL;
	error = resolve(&deadline, flags, now);
	if (error)
		return error;

	trigger = kt_store_alloc(&core->store);
	*id = trigger->id;
	trigger->cookie = add->cookie;
	trigger->period = period;
	trigger->count = count;
	trigger->keep = flags & KTRIGGER_KEEP;
	if (flags & KTRIGGER_IDLE)
		kt_link_init(&trigger->link);
	else
		kt_arm(core, trigger, deadline);
	return 0;
}

u32 kt_core_add(struct kt_core *core, u64 now, const struct ktrigger_add *adds,
		u32 count, u64 *ids, s32 *errors)
{
	const struct ktrigger_add *add, *end = adds + count;
	u32 failed = 0;

	core->store.live += count;
	for (add = adds; add < end; add++, ids++) {
		int error;

		if (likely(!is_special(add->period, add->count, add->flags)))
			error = add_one(core, now, add, 0, 0, 0, ids);
		else
			error = add_one(core, now, add, add->flags, add->period,
					add->count, ids);
		if (unlikely(error)) {
			*ids = 0;
			errors[add - adds] = error;
			failed++;
		}
	}
	core->store.live -= failed;
	return failed;
}

static __always_inline int move_one(struct kt_core *core, u64 now,
				    struct kt_trigger *trigger,
				    const struct ktrigger_move *move, u32 flags,
				    u64 period, u32 count)
{
	u64 deadline = flags & KTRIGGER_IDLE ? 0 : move->deadline;
	int error;

	if (flags & ~MOVE_FLAGS || !period_valid(period, count) ||
	    (period && !(flags & KTRIGGER_SET_PERIOD)))
		return -EINVAL;
	error = resolve(&deadline, flags, now);
	if (error)
		return error;
	if (unlikely(!kt_slot_holds(trigger, move->id)))
		return -ENOENT;

	if (flags & KTRIGGER_SET_PERIOD) {
		trigger->period = period;
		trigger->count = count;
	}
	kt_unlink(&trigger->link);
	if (flags & KTRIGGER_IDLE)
		kt_link_init(&trigger->link);
	else
		kt_arm(core, trigger, deadline);
	return 0;
}

u32 kt_core_move(struct kt_core *core, u64 now,
		 const struct ktrigger_move *moves, u32 count, s32 *errors)
{
	const struct ktrigger_move *move, *end = moves + count;
	struct kt_trigger **slot = core->slots;
	u32 failed = 0;

	find_slots(&core->store, &moves->id, sizeof(*moves), count, slot);
	for (move = moves; move < end; move++, slot++) {
		int error;

		if (likely(!is_special(move->period, move->count, move->flags)))
			error = move_one(core, now, *slot, move, 0, 0, 0);
		else
			error = move_one(core, now, *slot, move, move->flags,
					 move->period, move->count);
		if (unlikely(error)) {
			errors[move - moves] = error;
			failed++;
		}
	}
	return failed;
}

u32 kt_core_cancel(struct kt_core *core, const u64 *ids, u32 count, s32 *errors)
{
	struct kt_store *store = &core->store;
	u32 failed = 0;

	find_slots(store, ids, sizeof(*ids), count, core->slots);
	for (size_t i = 0; i < count; i++) {
		struct kt_trigger *trigger = core->slots[i];

		if (unlikely(!kt_slot_holds(trigger, ids[i]))) {
			errors[i] = -ENOENT;
			failed++;
			continue;
		}
		kt_unlink(&trigger->link);
		kt_store_free(store, trigger);
	}
	store->live -= count - failed;
	kt_core_trim(core);
	return failed;
}
