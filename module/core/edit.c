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

/* Find a chunk's slots first, so that their cache misses overlap. */
static __always_inline void find_slots(struct kt_core *core, const void *ids,
				       size_t stride, u32 count)
{
	struct kt_directory directory = core->store.directory;
	struct kt_trigger **slot = core->slots, **end = slot + count;

#pragma GCC unroll 4
	for (; slot < end; slot++, ids += stride) {
		*slot = kt_store_slot(directory, *(const u64 *)ids);
		prefetchw(*slot);
	}
}

static bool period_valid(u64 period, u32 count)
{
	return period ? period <= KT_TIME_MAX : !count;
}

/**
 * struct editor - what the elements of one call share
 * @core: the schedule
 * @now: the time
 * @last: for kt_arm()
 * @run: where new triggers come from
 */
struct editor {
	struct kt_core *core;
	u64 now;
	struct kt_node *last;
	struct kt_run run;
};

static __always_inline int add_one(struct editor *editor,
				   const struct ktrigger_add *add, u64 *id,
				   u32 flags, u64 period, u32 count)
{
	u64 deadline = flags & KTRIGGER_IDLE ? 0 : add->deadline;
	struct kt_trigger *trigger;
	int error;

	if (flags & ~ADD_FLAGS || !period_valid(period, count))
		return -EINVAL;
	error = resolve(&deadline, flags, editor->now);
	if (error)
		return error;

	trigger = kt_run_next(&editor->run);
	*id = trigger->id;
	trigger->cookie = add->cookie;
	trigger->period = period;
	trigger->keep = !!(flags & KTRIGGER_KEEP);
	if (period)
		trigger->count = count;
	if (flags & KTRIGGER_IDLE)
		kt_link_init(&trigger->link);
	else
		kt_arm(editor->core, &editor->last, trigger, deadline);
	return 0;
}

/*
 * Most elements have no flags, period or count, and get a copy of the code that
 * is compiled for that. The barrier keeps the other copy's loads out of it.
 */
static __always_inline int add_any(struct editor *editor,
				   const struct ktrigger_add *add, u64 *id)
{
	if (likely(!(add->period | (add->count | add->flags))))
		return add_one(editor, add, id, 0, 0, 0);
	barrier();
	return add_one(editor, add, id, add->flags, add->period, add->count);
}

u32 kt_core_add(struct kt_core *core, u64 now, const struct ktrigger_add *adds,
		u32 count, u64 *ids, s32 *errors)
{
	struct editor editor = { .core = core,
				 .now = now,
				 .last = &core->root };
	const struct ktrigger_add *add = adds;
	u32 live = core->store.live;

	for (u32 left = count; left;) {
		u32 taken = kt_min(left,
				   kt_run_start(&core->store, &editor.run));
		const struct ktrigger_add *end = add + taken;

		left -= taken;
		for (; add < end; add++, ids++) {
			int error = add_any(&editor, add, ids);

			if (unlikely(error)) {
				*ids = 0;
				errors[add - adds] = error;
				taken--;
			}
		}
		kt_run_end(&core->store, &editor.run, taken);
	}
	return live + count - core->store.live;
}

static __always_inline int move_one(struct editor *editor,
				    struct kt_trigger *trigger,
				    const struct ktrigger_move *move, u32 flags,
				    u64 period, u32 count)
{
	u64 deadline = flags & KTRIGGER_IDLE ? 0 : move->deadline;
	int error;

	if (flags & ~MOVE_FLAGS || !period_valid(period, count) ||
	    (period && !(flags & KTRIGGER_SET_PERIOD)))
		return -EINVAL;
	error = resolve(&deadline, flags, editor->now);
	if (error)
		return error;
	if (unlikely(trigger->id != move->id))
		return -ENOENT;

	if (flags & KTRIGGER_SET_PERIOD) {
		trigger->period = period;
		trigger->count = count;
	}
	kt_unlink(&trigger->link);
	if (flags & KTRIGGER_IDLE)
		kt_link_init(&trigger->link);
	else
		kt_arm(editor->core, &editor->last, trigger, deadline);
	return 0;
}

/* As add_any(). */
static __always_inline int move_any(struct editor *editor,
				    struct kt_trigger *trigger,
				    const struct ktrigger_move *move)
{
	if (likely(!(move->period | (move->count | move->flags))))
		return move_one(editor, trigger, move, 0, 0, 0);
	barrier();
	return move_one(editor, trigger, move, move->flags, move->period,
			move->count);
}

u32 kt_core_move(struct kt_core *core, u64 now,
		 const struct ktrigger_move *moves, u32 count, s32 *errors)
{
	struct editor editor = { .core = core,
				 .now = now,
				 .last = &core->root };
	const struct ktrigger_move *move, *end = moves + count;
	struct kt_trigger **slot = core->slots;
	u32 failed = 0;

	find_slots(core, &moves->id, sizeof(*moves), count);
	for (move = moves; move < end; move++, slot++) {
		int error = move_any(&editor, *slot, move);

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

	find_slots(core, ids, sizeof(*ids), count);
#pragma GCC unroll 4
	for (size_t i = 0; i < count; i++) {
		struct kt_trigger *trigger = core->slots[i];

		if (unlikely(trigger->id != ids[i])) {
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
