// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Looking at triggers and counters without changing anything. */
#include "trie.h"

/* The longest run of free slots and missing blocks that one call crosses. */
#define WALK_MAX 16

static void describe(const struct kt_trigger *trigger,
		     struct ktrigger_info *info)
{
	bool idle = kt_link_alone(&trigger->link);

	*info = (struct ktrigger_info){
		.id = trigger->id,
		.cookie = trigger->cookie,
		.due = idle ? 0 : trigger->link.time,
		.period = trigger->period,
		.count = trigger->period ? trigger->count : 0,
		.flags = (trigger->keep ? KTRIGGER_KEEP : 0) |
			 (idle ? KTRIGGER_IDLE : 0),
	};
}

int kt_core_get(const struct kt_core *core, u64 id, struct ktrigger_info *info)
{
	const struct kt_trigger *trigger = kt_store_slot(core->store.directory,
							 id);

	if (trigger->id != id)
		return -ENOENT;
	describe(trigger, info);
	return 0;
}

/* The next trigger by index, or NULL at the end or after a long empty run. */
static const struct kt_trigger *walk(const struct kt_store *store, u32 *cursor)
{
	for (int tries = 0; tries < WALK_MAX; tries++) {
		u32 index = *cursor, number = index / KT_BLOCK_SLOTS;
		const struct kt_trigger *slot;

		if (number >= store->numbered) {
			*cursor = KT_WALK_END;
			break;
		}
		if (!store->directory.blocks[number]) {
			*cursor = (number + 1) * KT_BLOCK_SLOTS;
			continue;
		}
		slot = kt_store_slot(store->directory, (*cursor)++);
		if ((slot->id & KT_INDEX_MASK) == index)
			return slot;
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
	struct kt_node *node;

	if (kt_link_alone(&trigger->link)) {
		buckets->idle++;
		return;
	}
	node = kt_finger(core, trigger->link.time);
	bucket = kt_descend(&node, trigger->link.time);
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
