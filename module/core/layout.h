/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The core's data. Only the core looks inside, and its owner's lock guards
 * every field.
 *
 * Triggers lie in the buckets of a trie keyed by the base-64 digits of their
 * deadlines. A bucket is an unsorted list, in the order of arming, until its
 * time draws near. Then it is split into a node of 64 narrower buckets or, if
 * it is short, sorted. Equal deadlines always share a bucket and neither step
 * reorders them, so ties need no sequence number.
 */
#ifndef KT_CORE_LAYOUT_H
#define KT_CORE_LAYOUT_H

#include <linux/ktrigger.h>

#include "platform.h"

#define KT_DIGIT_BITS 6
#define KT_FANOUT (1 << KT_DIGIT_BITS)
#define KT_ROOT_SHIFT ((KTRIGGER_WIDTHS - 1) * KT_DIGIT_BITS)

/* The most triggers that are sorted in one go; more are split. */
#define KT_SORT_MAX 512
#define KT_SORT_BINS 256
/* So few are cheap to sort in any order, and so never need a split. */
#define KT_FEW 48
/* Past this many, a bucket is heavy: a firing should not wait for it. */
#define KT_HEAVY 128

/* An id is a generation above the trigger's index, which counts slots. */
#define KT_INDEX_BITS 24
#define KT_INDEX_MASK ((1U << KT_INDEX_BITS) - 1)

/* The most triggers that an owner may edit or take in one call. */
#define KT_CHUNK 128
/* Cancels are small and cheap, so more may come at once. */
#define KT_CANCEL_CHUNK 256

#define KT_PAGE_SIZE 4096
#define KT_BLOCK_SLOTS 72

/**
 * struct kt_link - a place in a circular list
 * @next: the next place
 * @prev: the one before
 * @time: a trigger's deadline. At the head, a time within the bucket that no
 *	deadline in it precedes; until one leaves, the least of them.
 */
struct kt_link {
	struct kt_link *next;
	struct kt_link *prev;
	u64 time;
};

/**
 * struct kt_trigger - a trigger
 * @link: its place in a bucket; linked to itself when idle. In a free slot,
 *	@link.next is the next free one.
 * @id: in a free slot the complement of an id, which no id of it can equal
 * @cookie: the user's
 * @period: zero to fire once
 * @keep: it stays, idle, after its last firing
 * @count: with a period, how many are left, or zero for no end
 * @to_block: how far away its block starts
 */
struct kt_trigger {
	struct kt_link link;
	u64 id;
	u64 cookie;
	u64 period : 63;
	u64 keep : 1;
	u32 count;
	s32 to_block;
};

/**
 * struct kt_block - a page of triggers
 * @triggers: the slots
 * @free: the first free one
 * @next: in the list of blocks that have a free slot
 * @pprev: what points to this block in that list
 * @used: how many slots are not free
 * @number: its place in the directory
 */
struct kt_block {
	struct kt_trigger triggers[KT_BLOCK_SLOTS];
	struct kt_link *free;
	struct kt_block *next;
	struct kt_block **pprev;
	u32 used;
	u32 number;
};

/**
 * enum kt_state - what a bucket holds
 * @KT_EMPTY: nothing, and only @room and @state are valid
 * @KT_UNSORTED: a list in the order of arming
 * @KT_SORTED: a list in the order of firing
 * @KT_SPLITTING: a child, and a list of what is still to be dealt into it.
 *	Newcomers join the list, which keeps them behind their equals.
 * @KT_SPLIT: only a child
 */
enum kt_state {
	KT_EMPTY,
	KT_UNSORTED,
	KT_SORTED,
	KT_SPLITTING,
	KT_SPLIT
};

/**
 * struct kt_bucket - the triggers of one span of time
 * @head: their list
 * @bits: their deadlines, ORed. With @head.time it gives the digits they share.
 * @weight: less @room, the arrivals since it was last counted. Leaving does not
 *	touch a bucket, so this is an upper bound on its length.
 * @room: how many more may arrive before the bucket needs attention. Zero
 *	unless it takes newcomers as they come, so one test serves for all.
 * @state: enum kt_state
 * @restless: a sort failed or was disturbed, so next time split it
 */
struct kt_bucket {
	struct kt_link head;
	u64 bits;
	u32 weight;
	s16 room;
	u8 state;
	bool restless;
};

/**
 * struct kt_node - a page of buckets
 * @buckets: in the order of time
 * @children: the nodes that they are being, or have been, split into
 * @through: the same for those that are KT_SPLIT, and NULL for all others
 * @start: where the first begins
 * @occupied: a bit for each that is not KT_EMPTY
 * @split: a bit for each that has a child
 * @heavy: a bit for each that is heavy, or may have a heavy one below it
 * @parent: NULL for the root
 * @heaviest: no bucket in it, or below it, weighs more
 * @shift: each is 2^@shift ns wide
 */
struct kt_node {
	struct kt_bucket buckets[KT_FANOUT];
	struct kt_node *children[KT_FANOUT];
	struct kt_node *through[KT_FANOUT];
	u64 start;
	u64 occupied;
	u64 split;
	u64 heavy;
	struct kt_node *parent;
	u32 heaviest;
	unsigned int shift;
};

/* One size serves for both, so one reserve does too. */
union kt_page {
	struct kt_block block;
	struct kt_node node;
	union kt_page *next_spare;
	char bytes[KT_PAGE_SIZE];
};

_Static_assert(sizeof(union kt_page) == KT_PAGE_SIZE, "a page overflows");

/**
 * struct kt_directory - blocks by number
 * @blocks: NULL where there is none. Number zero is never used, so no id is zero.
 * @mask: its length, a power of two, less one
 */
struct kt_directory {
	struct kt_block **blocks;
	u32 mask;
};

/**
 * struct kt_store - the pages, and the triggers in them by id
 * @directory: the blocks
 * @numbered: block numbers from here up were never used
 * @vacant: a stack of numbers that were given up; it lies after @directory
 * @vacancies: its height
 * @partial: the blocks that have a free slot
 * @spare: pages that are neither block nor node
 * @generation: the last id's, in place above the index
 * @live: triggers
 * @pages: of all kinds
 * @blocks: pages of triggers
 * @nodes: pages of buckets
 * @splits: the schedule has been large enough to need a reserve of nodes
 * @no_block: the directory of a store that has none
 */
struct kt_store {
	struct kt_directory directory;
	u32 numbered;
	u32 *vacant;
	u32 vacancies;
	struct kt_block *partial;
	union kt_page *spare;
	u64 generation;
	u32 live;
	u32 pages;
	u32 blocks;
	u32 nodes;
	bool splits;
	struct kt_block *no_block;
};

/**
 * struct kt_core - a schedule
 * @finger: by the highest bit in which a deadline differs from @cursor, the
 *	deepest node on the way to the front that spans it, so that finding a
 *	bucket takes no walk from the root. Element zero is the front node: no
 *	trigger lies before its start.
 * @cursor: a time within the front node
 * @target: the node of the heavy bucket whose time has come, or NULL
 * @target_digit: which bucket that is
 * @split_at: no other needs work before this, or none nearer than the target
 * @taken: triggers that are taken and not yet settled, in order
 * @last_take: when firings were last asked for
 * @slack: how long after a deadline its reader is woken
 * @store: the memory
 * @owner: the owner's callbacks
 * @fired: firings delivered
 * @missed: periods missed
 * @lateness: as in struct ktrigger_status
 * @bins: working space for a sort
 * @slots: working space for a batch
 * @root: spans all time
 */
struct kt_core {
	struct kt_node *finger[64];
	u64 cursor;
	struct kt_node *target;
	unsigned int target_digit;
	u64 split_at;
	struct kt_link taken;
	u64 last_take;
	u64 slack;
	struct kt_store store;
	const struct kt_owner *owner;
	u64 fired;
	u64 missed;
	u64 lateness[KTRIGGER_LATENESS_BINS];
	union {
		struct kt_link *bins[KT_SORT_BINS];
		struct kt_trigger *slots[KT_CANCEL_CHUNK];
	};
	struct kt_node root;
};

#endif /* KT_CORE_LAYOUT_H */
