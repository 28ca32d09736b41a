// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Looking at triggers and counters without changing anything. */
#include "trie.h"

/* The most blocks that one call of a walk looks into. */
#define WALK_BLOCKS 64

static void describe(const struct kt_trigger *trigger,
		     struct ktrigger_info *info)
{
	bool idle = kt_link_alone(&trigger->link);

	*info = (struct ktrigger_info){
		.id = trigger->id,
		.cookie = trigger->cookie,
		.due = idle ? 0 : trigger->link.time,
		.period = trigger->period,
		.count = trigger->count,
		.flags = trigger->keep | (idle ? KTRIGGER_IDLE : 0),
	};
}

int kt_core_get(const struct kt_core *core, u64 id, struct ktrigger_info *info)
{
	const struct kt_trigger *trigger = kt_store_find(&core->store, id);

	if (!trigger)
		return -ENOENT;
	describe(trigger, info);
	return 0;
}

/* The next trigger by index, or NULL at the end or after a long empty run. */
static const struct kt_trigger *walk(const struct kt_store *store, u32 *cursor)
{
	for (int tries = 0; tries < WALK_BLOCKS; tries++) {
		struct kt_block *block = kt_block_of(store, *cursor);
		u64 used;

		if (*cursor >> KT_SLOT_BITS >= store->numbered) {
			*cursor = KT_WALK_END;
			break;
		}
		used = block ? ~block->free >> (*cursor % KT_BLOCK_SLOTS) : 0;
		if (used) {
			*cursor += kt_lowest_bit(used);
			return kt_slot_of(block, (*cursor)++);
		}
		*cursor = (*cursor | (KT_BLOCK_SLOTS - 1)) + 1;
	}
	return NULL;
}

u32 kt_core_list(const struct kt_core *core, u32 *cursor,
		 struct ktrigger_info *infos, u32 capacity)
{
	u32 count;

	for (count = 0; count < capacity; count++) {
		const struct kt_trigger *trigger = walk(&core->store, cursor);

		if (!trigger)
			break;
		describe(trigger, &infos[count]);
	}
	return count;
}

static void count_trigger(const struct kt_core *core,
			  const struct kt_trigger *trigger,
			  struct ktrigger_buckets *buckets)
{
	const struct kt_bucket *bucket;
	const struct kt_node *node;

	if (kt_link_alone(&trigger->link)) {
		buckets->idle++;
		return;
	}
	for (node = kt_finger(core, trigger->link.time);;
	     node = bucket->child) {
		bucket = &node->buckets[kt_digit(node, trigger->link.time)];
		if (bucket->state != KT_SPLIT)
			break;
	}
	if (bucket->state == KT_SORTED)
		buckets->sorted++;
	else
		buckets->unsorted[node->shift / KT_DIGIT_BITS]++;
}

void kt_core_count_buckets(const struct kt_core *core, u32 *cursor,
			   struct ktrigger_buckets *buckets)
{
	for (int count = 0; count < KT_CHUNK; count++) {
		const struct kt_trigger *trigger = walk(&core->store, cursor);

		if (!trigger)
			break;
		count_trigger(core, trigger, buckets);
	}
}

void kt_core_status(const struct kt_core *core, struct ktrigger_status *status)
{
	status->live = core->store.live;
	status->fired = core->fired;
	status->missed = core->missed;
	status->memory += kt_store_bytes(&core->store);
	memcpy(status->lateness, core->lateness, sizeof(status->lateness));
}
