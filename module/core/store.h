/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Triggers by id, and pages for the trie. */
#ifndef KT_CORE_STORE_H
#define KT_CORE_STORE_H

#include "core.h"

void kt_store_init(struct kt_store *store, u32 seed);
struct kt_block *kt_store_open_block(struct kt_store *store);
void kt_store_list_block(struct kt_store *store, struct kt_block *block);
void kt_store_block_emptied(struct kt_store *store, struct kt_block *block);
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

/* Stand-ins for slots that do not exist. Element n has no id of parity n. */
extern const struct kt_trigger kt_no_slot[2];

/*
 * The slot that holds @id if any does. Masking keeps any id inside the
 * directory, even under speculation.
 */
static inline struct kt_trigger *kt_store_slot(struct kt_directory directory,
					       u64 id)
{
	u32 index = id & KT_INDEX_MASK;
	struct kt_block *block =
		directory.blocks[index / KT_BLOCK_SLOTS & directory.mask];

	if (unlikely(!block))
		return (struct kt_trigger *)&kt_no_slot[index % 2];
	return &block->triggers[index % KT_BLOCK_SLOTS];
}

/**
 * struct kt_run - slots being handed out from one block
 * @block: the block, which learns of them when the run ends
 * @free: the next slot
 * @stamp: turns a free slot's id into a new one
 */
struct kt_run {
	struct kt_block *block;
	struct kt_link *free;
	u64 stamp;
};

/* Returns how many slots the run has. None comes twice, so they share an age. */
static inline u32 kt_run_start(struct kt_store *store, struct kt_run *run)
{
	run->block = store->partial ?: kt_store_open_block(store);
	run->free = run->block->free;
	store->generation += BIT_ULL(KT_INDEX_BITS);
	run->stamp = store->generation | KT_INDEX_MASK;
	return KT_BLOCK_SLOTS - run->block->used;
}

static inline struct kt_trigger *kt_run_next(struct kt_run *run)
{
	struct kt_trigger *trigger = kt_trigger_of(run->free);

	run->free = trigger->link.next;
	trigger->id = (trigger->id & KT_INDEX_MASK) ^ run->stamp;
	return trigger;
}

static inline void kt_run_end(struct kt_store *store, struct kt_run *run,
			      u32 taken)
{
	struct kt_block *block = run->block;

	store->live += taken;
	block->used += taken;
	block->free = run->free;
	if (!block->free) {
		store->partial = block->next;
		if (block->next)
			block->next->pprev = &store->partial;
	}
}

/* The caller lowers @store->live, once for a whole batch. */
static inline void kt_store_free(struct kt_store *store,
				 struct kt_trigger *trigger)
{
	struct kt_block *block = (void *)trigger + trigger->to_block;
	struct kt_link *next_free = block->free;

	trigger->id = ~trigger->id;
	trigger->link.next = next_free;
	block->free = &trigger->link;
	if (unlikely(!--block->used))
		kt_store_block_emptied(store, block);
	else if (unlikely(!next_free))
		kt_store_list_block(store, block);
}

#endif /* KT_CORE_STORE_H */
