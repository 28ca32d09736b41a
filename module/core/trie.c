// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The trie's life: setting it up, admitting triggers, and finding the front. */
#include "trie.h"

/* What freeing a node costs, as a budget. */
#define NODE_COST 4

/* Aim the finger at @node for all that differs only in its lowest @bits. */
static void point(struct kt_core *core, struct kt_node *node, unsigned int bits)
{
	for (unsigned int bit = 0; bit < bits; bit++)
		core->finger[bit] = node;
}

static void descend(struct kt_core *core, struct kt_node *child)
{
	point(core, child, child->parent->shift);
	core->cursor = child->start;
}

static void ascend(struct kt_core *core)
{
	struct kt_node *parent = core->finger[0]->parent;

	point(core, parent, parent->shift);
}

void kt_core_init(struct kt_core *core, const struct kt_owner *owner, u32 seed)
{
	memset(core, 0, sizeof(*core));
	core->owner = owner;
	core->split_at = KT_NEVER;
	kt_link_init(&core->taken);
	core->root.shift = KT_ROOT_SHIFT;
	point(core, &core->root, 64);
	kt_store_init(&core->store, seed);
}

/* Set an unsorted bucket's weight, and see that a heavy one gets split. */
void kt_weigh(struct kt_core *core, struct kt_node *node, unsigned int digit,
	      u64 weight)
{
	struct kt_bucket *bucket = &node->buckets[digit];
	u64 start = kt_bucket_start(node, digit);

	weight = kt_min(weight, KTRIGGER_MAX_TRIGGERS);
	if (weight <= KT_HEAVY) {
		bucket->weight = KT_HEAVY;
		bucket->room = (s16)(KT_HEAVY - weight);
		return;
	}
	/* Look again when it has grown by an eighth or so. */
	bucket->room = (s16)kt_min(KT_HEAVY + weight / 8, 0x7fff);
	bucket->weight = weight + bucket->room;
	if (!node->shift)
		return;

	core->split_at = kt_min(core->split_at,
				kt_minus(start, kt_lead(core, bucket->weight)));
	for (; node; node = node->parent) {
		u64 bit = BIT_ULL(kt_digit(node, start));

		if (node->heavy & bit && node->heaviest >= bucket->weight)
			break;
		node->heavy |= bit;
		node->heaviest = kt_max(node->heaviest, bucket->weight);
	}
}

/* Admit one more trigger to a bucket, not KT_SPLIT, that has no room left. */
void kt_make_room(struct kt_core *core, struct kt_node *node,
		  struct kt_bucket *bucket, u64 deadline)
{
	if (bucket->state == KT_EMPTY) {
		kt_bucket_open(node, bucket, deadline);
		while (deadline < core->finger[0]->start)
			ascend(core);
		return;
	}
	if (bucket->state == KT_SORTED) {
		bucket->head.time = kt_link_alone(&bucket->head) ?
					    deadline :
					    bucket->head.next->time;
		bucket->state = KT_UNSORTED;
		bucket->restless = true;
	}
	kt_weigh(core, node, kt_digit(node, deadline), bucket->weight + 1);
}

static void retire(struct kt_node *node, unsigned int digit)
{
	node->buckets[digit].state = KT_EMPTY;
	node->buckets[digit].room = 0;
	node->occupied &= ~BIT_ULL(digit);
	node->heavy &= ~BIT_ULL(digit);
}

/* It may have held the target, and another bucket may be waiting for it. */
void kt_drop_node(struct kt_core *core, struct kt_node *node)
{
	unsigned int digit = kt_digit(node->parent, node->start);
	u64 bit = BIT_ULL(digit);

	node->parent->through[digit] = NULL;
	node->parent->split &= ~bit;
	node->parent->heavy &= ~bit;
	kt_store_put_node(&core->store, node);
	core->target = NULL;
	core->split_at = 0;
}

static void retire_front_node(struct kt_core *core)
{
	struct kt_node *node = core->finger[0];

	ascend(core);
	retire(node->parent, kt_digit(node->parent, node->start));
	kt_drop_node(core, node);
}

/*
 * Return the first bucket, or NULL if there is none. While the budget lasts,
 * clear away emptied buckets and sort the first if something in it may be due.
 */
struct kt_bucket *kt_front(struct kt_core *core, u64 now, int *budget)
{
	for (;;) {
		struct kt_node *node = core->finger[0];
		struct kt_bucket *bucket;
		unsigned int digit;

		if (unlikely(!node->occupied)) {
			if (!node->parent)
				return NULL;
			retire_front_node(core);
			*budget -= NODE_COST;
			continue;
		}

		digit = kt_lowest_bit(node->occupied);
		bucket = &node->buckets[digit];
		if (unlikely(bucket->state == KT_SPLIT)) {
			descend(core, node->children[digit]);
			continue;
		}
		if (unlikely(*budget <= 0))
			return bucket;
		if (kt_link_alone(&bucket->head) &&
		    bucket->state != KT_SPLITTING) {
			retire(node, digit);
			--*budget;
			continue;
		}
		if (bucket->state == KT_SORTED || bucket->head.time > now)
			return bucket;
		kt_refine(core, node, digit, budget);
		if (bucket->state == KT_SORTED)
			return bucket;
	}
}
