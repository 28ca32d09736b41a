// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The core's memory: blocks of triggers, their directory, and the reserve. */
#include "store.h"

/*
 * Nodes held in reserve. The way to the front takes at most ten, and any other
 * can be merged away to supply those, so firing never lacks one. The rest are
 * for splitting ahead.
 */
#define BASE_NODES 16
#define TRIGGERS_PER_NODE 1024

/* Pages kept beyond need, so that a size that swings costs no allocation. */
#define IDLE_PAGES 4

#define FIRST_DIRECTORY 32
#define DIRECTORY_ENTRY (sizeof(struct kt_block *) + sizeof(u32))

const struct kt_trigger kt_no_slot[2] = { { .id = 1 }, { .id = 0 } };

static void forget_directory(struct kt_store *store)
{
	store->directory.blocks = &store->no_block;
	store->directory.mask = 0;
	store->numbered = 1;
	store->vacancies = 0;
}

void kt_store_init(struct kt_store *store, u32 seed)
{
	forget_directory(store);
	store->generation = (u64)seed << KT_INDEX_BITS;
}

static void put_page(struct kt_store *store, union kt_page *page)
{
	page->next_spare = store->spare;
	store->spare = page;
}

static union kt_page *get_page(struct kt_store *store)
{
	union kt_page *page = store->spare;

	store->spare = page->next_spare;
	return page;
}

void kt_store_list_block(struct kt_store *store, struct kt_block *block)
{
	block->next = store->partial;
	block->pprev = &store->partial;
	if (block->next)
		block->next->pprev = &block->next;
	store->partial = block;
}

struct kt_block *kt_store_open_block(struct kt_store *store)
{
	struct kt_block *block = &get_page(store)->block;
	u32 number = store->vacancies ? store->vacant[--store->vacancies] :
					store->numbered++;
	u64 id = ~((u64)number * KT_BLOCK_SLOTS);

#pragma GCC unroll 72
	for (int slot = 0; slot < KT_BLOCK_SLOTS; slot++) {
		struct kt_trigger *trigger = &block->triggers[slot];

		trigger->link.next = &trigger[1].link;
		trigger->id = id--;
		trigger->to_block = -slot * (int)sizeof(*trigger);
	}
	block->triggers[KT_BLOCK_SLOTS - 1].link.next = NULL;
	block->free = &block->triggers[0].link;
	block->used = 0;
	block->number = number;
	store->directory.blocks[number] = block;
	store->blocks++;
	kt_store_list_block(store, block);
	return block;
}

static void close_block(struct kt_store *store, struct kt_block *block)
{
	*block->pprev = block->next;
	if (block->next)
		block->next->pprev = block->pprev;
	store->directory.blocks[block->number] = NULL;
	store->vacant[store->vacancies++] = block->number;
	store->blocks--;
	put_page(store, container_of(block, union kt_page, block));
}

/* The last block stays, or a lone trigger would set one up each time. */
void kt_store_block_emptied(struct kt_store *store, struct kt_block *block)
{
	if (store->blocks > 1)
		close_block(store, block);
}

static u32 node_limit(const struct kt_store *store, u32 live)
{
	return store->splits ? BASE_NODES + live / TRIGGERS_PER_NODE : 0;
}

u32 kt_store_node_limit(const struct kt_store *store)
{
	return node_limit(store, store->live);
}

struct kt_node *kt_store_get_node(struct kt_store *store)
{
	store->nodes++;
	return &get_page(store)->node;
}

void kt_store_put_node(struct kt_store *store, struct kt_node *node)
{
	store->nodes--;
	put_page(store, container_of(node, union kt_page, node));
}

static u32 blocks_needed(const struct kt_store *store, u32 live)
{
	return kt_max(store->blocks,
		      (live + KT_BLOCK_SLOTS - 1) / KT_BLOCK_SLOTS);
}

static u32 pages_needed(const struct kt_store *store, u32 live)
{
	return blocks_needed(store, live) +
	       kt_max(store->nodes, node_limit(store, live));
}

static struct kt_memory directory_memory(const struct kt_store *store)
{
	return (struct kt_memory){
		.base = store->directory.blocks,
		.size = store->directory.mask ?
				(store->directory.mask + 1) * DIRECTORY_ENTRY :
				0,
	};
}

bool kt_core_wants(struct kt_core *core, u32 count, struct kt_memory *memory)
{
	struct kt_store *store = &core->store;
	u32 live = store->live + count;

	if (live > KT_FEW)
		store->splits = true;
	memory->page = blocks_needed(store, live) <= store->directory.mask;
	if (!memory->page) {
		memory->size = kt_max(FIRST_DIRECTORY * DIRECTORY_ENTRY,
				      2 * directory_memory(store).size);
		return true;
	}
	memory->size = sizeof(union kt_page);
	return store->pages < pages_needed(store, live);
}

static void supply_directory(struct kt_core *core, struct kt_memory memory)
{
	struct kt_store *store = &core->store;
	struct kt_memory old = directory_memory(store);
	u32 length = memory.size / DIRECTORY_ENTRY;
	struct kt_block **directory = memory.base;
	u32 *vacant = (u32 *)(directory + length);

	/* Another caller may have grown it while this one was allocating. */
	if (memory.size <= old.size) {
		core->owner->release(core, memory);
		return;
	}
	if (old.size) {
		memcpy(directory, store->directory.blocks,
		       store->numbered * sizeof(struct kt_block *));
		memcpy(vacant, store->vacant, store->vacancies * sizeof(u32));
		core->owner->release(core, old);
	}
	store->directory.blocks = directory;
	store->vacant = vacant;
	store->directory.mask = length - 1;
}

void kt_core_supply(struct kt_core *core, struct kt_memory memory)
{
	if (memory.page) {
		put_page(&core->store, memory.base);
		core->store.pages++;
	} else {
		supply_directory(core, memory);
	}
}

static void release_page(struct kt_core *core, void *page)
{
	struct kt_memory memory = { page, sizeof(union kt_page), true };

	core->store.pages--;
	core->owner->release(core, memory);
}

void kt_store_trim(struct kt_core *core)
{
	struct kt_store *store = &core->store;
	u32 keep;

	if (!store->live && store->directory.mask >= FIRST_DIRECTORY) {
		if (store->partial)
			close_block(store, store->partial);
		core->owner->release(core, directory_memory(store));
		forget_directory(store);
	}
	keep = pages_needed(store, store->live) + IDLE_PAGES;
	while (store->pages > keep)
		release_page(core, get_page(store));
}

void kt_store_destroy(struct kt_core *core)
{
	struct kt_store *store = &core->store;

	for (u32 number = 1; number < store->numbered; number++)
		if (store->directory.blocks[number])
			release_page(core, store->directory.blocks[number]);
	while (store->spare)
		release_page(core, get_page(store));
	if (store->directory.mask)
		core->owner->release(core, directory_memory(store));
}

size_t kt_store_bytes(const struct kt_store *store)
{
	return store->pages * sizeof(union kt_page) +
	       directory_memory(store).size;
}
