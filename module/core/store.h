/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Triggers by id, and pages for the trie. */
#ifndef KT_CORE_STORE_H
#define KT_CORE_STORE_H

#include "core.h"

void kt_store_init(struct kt_store *store, u32 seed);
void kt_store_open_block(struct kt_store *store);
void kt_store_refile_block(struct kt_store *store, struct kt_block *block);
u32 kt_store_node_limit(const struct kt_store *store);
struct kt_node *kt_store_get_node(struct kt_store *store);
void kt_store_put_node(struct kt_store *store, struct kt_node *node);
void kt_store_trim(struct kt_core *core);
void kt_store_destroy(struct kt_core *core);
size_t kt_store_bytes(const struct kt_store *store);

static inline struct kt_trigger *kt_trigger_of(struct kt_link *link)
{
	return container_of(link, struct kt_trigger, link);
}

/*
 * The slot that @id would be in, or NULL. Masking keeps any id inside the
 * directory, even under speculation.
 */
static inline struct kt_trigger *kt_store_slot(const struct kt_store *store,
					       u64 id)
{
	u32 index = id & KT_INDEX_MASK;
	struct kt_block *block =
		store->directory[index / KT_BLOCK_SLOTS & store->mask];

	return likely(block) ? &block->triggers[index % KT_BLOCK_SLOTS] : NULL;
}

static inline bool kt_slot_holds(const struct kt_trigger *slot, u64 id)
{
	return slot && slot->id == id;
}

/* Callers of these two keep @store->live, once for a whole batch. */
static inline struct kt_trigger *kt_store_alloc(struct kt_store *store)
{
	struct kt_trigger *trigger;
	struct kt_block *block;

	if (unlikely(!store->partial))
		kt_store_open_block(store);
	block = store->partial;
	trigger = kt_trigger_of(block->free);
	block->free = trigger->link.next;
	if (unlikely(++block->used == KT_BLOCK_SLOTS)) {
		store->partial = block->next;
		if (block->next)
			block->next->pprev = &store->partial;
	}
	store->generation += BIT_ULL(KT_INDEX_BITS);
	trigger->id = store->generation | (~trigger->id & KT_INDEX_MASK);
	return trigger;
}

static inline void kt_store_free(struct kt_store *store,
				 struct kt_trigger *trigger)
{
	struct kt_block *block = (void *)trigger - trigger->offset;
	struct kt_link *next_free = block->free;

	trigger->id = ~trigger->id;
	trigger->link.next = next_free;
	block->free = &trigger->link;
	if (unlikely(!--block->used || !next_free))
		kt_store_refile_block(store, block);
}

#endif /* KT_CORE_STORE_H */
