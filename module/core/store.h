/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Triggers by id, and pages for the trie. */
#ifndef KT_CORE_STORE_H
#define KT_CORE_STORE_H

#include "core.h"

void kt_store_init(struct kt_store *store, u32 seed);
void kt_store_open_block(struct kt_store *store);
void kt_store_refile_block(struct kt_store *store, struct kt_block *block,
			   u64 was_free);
u32 kt_store_node_limit(const struct kt_store *store);
struct kt_node *kt_store_get_node(struct kt_store *store);
void kt_store_put_node(struct kt_store *store, struct kt_node *node);
void kt_store_trim(struct kt_core *core);
void kt_store_destroy(struct kt_core *core);
size_t kt_store_bytes(const struct kt_store *store);

/* Masking keeps any id inside the directory, even under speculation. */
static inline struct kt_block *kt_block_of(const struct kt_store *store, u64 id)
{
	return store->directory[(u32)id >> KT_SLOT_BITS & store->mask];
}

static inline struct kt_trigger *kt_slot_of(struct kt_block *block, u64 id)
{
	return &block->triggers[id % KT_BLOCK_SLOTS];
}

static inline struct kt_trigger *kt_store_find(const struct kt_store *store,
					       u64 id)
{
	struct kt_block *block = kt_block_of(store, id);

	if (unlikely(!block || kt_slot_of(block, id)->id != id))
		return NULL;
	return kt_slot_of(block, id);
}

/* The caller keeps @store->live, once for a whole batch. */
static inline struct kt_trigger *kt_store_alloc(struct kt_store *store)
{
	struct kt_trigger *trigger;
	struct kt_block *block;
	unsigned long slot;
	u64 was_free;

	if (unlikely(!store->partial))
		kt_store_open_block(store);
	block = store->partial;
	was_free = block->free;
	slot = kt_lowest_bit(was_free);
	trigger = &block->triggers[slot];
	store->generation += BIT_ULL(KT_INDEX_BITS);
	trigger->id = store->generation + block->first_index + slot;
	block->free = was_free & (was_free - 1);
	if (unlikely(!block->free))
		kt_store_refile_block(store, block, was_free);
	return trigger;
}

static inline void kt_store_free(struct kt_store *store, struct kt_block *block,
				 u64 id)
{
	u64 was_free = block->free;

	kt_slot_of(block, id)->id = 0;
	block->free = was_free | BIT_ULL(id % KT_BLOCK_SLOTS);
	if (unlikely(!was_free || !~block->free))
		kt_store_refile_block(store, block, was_free);
}

#endif /* KT_CORE_STORE_H */
