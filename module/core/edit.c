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

		if (likely(!(add->period | add->count | add->flags)))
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
				    const struct ktrigger_move *move, u32 flags,
				    u64 period, u32 count)
{
	u64 deadline = flags & KTRIGGER_IDLE ? 0 : move->deadline;
	struct kt_trigger *trigger;
	int error;

	if (flags & ~MOVE_FLAGS || !period_valid(period, count) ||
	    (period && !(flags & KTRIGGER_SET_PERIOD)))
		return -EINVAL;
	error = resolve(&deadline, flags, now);
	if (error)
		return error;
	trigger = kt_store_find(&core->store, move->id);
	if (unlikely(!trigger))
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
	u32 failed = 0;

	for (move = moves; move < end; move++) {
		int error;

		if (likely(!(move->period | move->count | move->flags)))
			error = move_one(core, now, move, 0, 0, 0);
		else
			error = move_one(core, now, move, move->flags,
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

	for (size_t i = 0; i < count; i++) {
		u64 id = ids[i];
		struct kt_block *block = kt_block_of(store, id);
		struct kt_trigger *trigger = kt_store_find(store, id);

		if (unlikely(!trigger)) {
			errors[i] = -ENOENT;
			failed++;
			continue;
		}
		kt_unlink(&trigger->link);
		kt_store_free(store, block, id);
	}
	store->live -= count - failed;
	kt_core_trim(core);
	return failed;
}
