// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Sorting a bucket, splitting it, and merging a node back to reclaim it. */
#include "trie.h"

/* What setting up and merging a node cost, as a budget. */
#define OPEN_COST 16
#define MERGE_COST 64

static bool is_short(const struct kt_bucket *bucket)
{
	const struct kt_link *link = bucket->head.next;

	if (kt_bucket_weight(bucket) <= KT_SORT_MAX)
		return true;
	for (int left = KT_SORT_MAX; left && link != &bucket->head; left--)
		link = link->next;
	return link == &bucket->head;
}

/* A stable insertion sort. The head's time, the least, ends each search. */
static u32 sort_list(struct kt_link *head)
{
	struct kt_link *last = head, *link = head->next;
	u32 length = 0;

	for (; link != head; length++) {
		struct kt_link *next = link->next, *prev = last;
		u64 time = link->time;

		if (time >= last->time) {
			last->next = link;
			link->prev = last;
			last = link;
		} else {
			do
				prev = prev->prev;
			while (time < prev->time);
			kt_link_between(link, prev, prev->next);
		}
		link = next;
	}
	last->next = head;
	head->prev = last;
	return length;
}

/* Move all of the list at @from to the start of the list at @to. */
static void prepend_list(struct kt_link *from, struct kt_link *to)
{
	from->prev->next = to->next;
	to->next->prev = from->prev;
	from->next->prev = to;
	to->next = from->next;
	kt_link_init(from);
}

/* Undo the split that made @node, which has no children and is not in front. */
static void merge(struct kt_core *core, struct kt_node *node)
{
	struct kt_node *parent = node->parent;
	unsigned int digit = kt_digit(parent, node->start);
	struct kt_bucket *whole = &parent->buckets[digit];
	u64 weight = 0;

	if (whole->state == KT_SPLITTING) {
		weight = kt_bucket_weight(whole);
	} else {
		whole->head.time = node->start + BIT_ULL(parent->shift) - 1;
		whole->bits = 0;
	}
	for (u64 left = node->occupied; left; left &= left - 1) {
		struct kt_bucket *part = &node->buckets[kt_lowest_bit(left)];

		if (kt_link_alone(&part->head))
			continue;
		whole->head.time = kt_min(whole->head.time,
					  kt_bucket_time(part));
		whole->bits |= part->bits;
		weight += kt_bucket_weight(part);
		prepend_list(&part->head, &whole->head);
	}
	whole->state = KT_UNSORTED;
	parent->split &= ~BIT_ULL(digit);
	parent->heavy &= ~BIT_ULL(digit);
	kt_weigh(core, parent, digit, weight);
	kt_store_put_node(&core->store, node);
}

static struct kt_node *farthest_node(struct kt_core *core)
{
	struct kt_node *node = &core->root;

	while (node->split)
		node = node->buckets[kt_highest_bit(node->split)].child;
	return node;
}

void kt_core_trim(struct kt_core *core)
{
	while (core->store.nodes > kt_store_node_limit(&core->store))
		merge(core, farthest_node(core));
	kt_store_trim(core);
}

void kt_core_destroy(struct kt_core *core)
{
	while (core->store.nodes)
		merge(core, farthest_node(core));
	kt_store_destroy(core);
}

/* A nearer bucket needs a node more than a farther one does. */
static bool find_node(struct kt_core *core, u64 start, int *budget)
{
	struct kt_node *victim;

	if (core->store.nodes < kt_store_node_limit(&core->store))
		return true;
	victim = farthest_node(core);
	if (victim->start <= start)
		return false;
	merge(core, victim);
	*budget -= MERGE_COST;
	return true;
}

static void open_child(struct kt_core *core, struct kt_node *node,
		       unsigned int digit)
{
	struct kt_node *child = kt_store_get_node(&core->store);
	struct kt_bucket *bucket = &node->buckets[digit];

#pragma GCC unroll 16
	for (int i = 0; i < KT_FANOUT; i++) {
		child->buckets[i].room = 0;
		child->buckets[i].state = KT_EMPTY;
	}
	child->start = kt_bucket_start(node, digit);
	child->occupied = 0;
	child->split = 0;
	child->heavy = 0;
	child->parent = node;
	child->shift = node->shift - KT_DIGIT_BITS;

	bucket->child = child;
	bucket->state = KT_SPLITTING;
	node->split |= BIT_ULL(digit);
	if (core->owner->splitting)
		core->owner->splitting(core, child->start, node->shift,
				       kt_bucket_weight(bucket));
}

/* If the next digit would divide nothing, hand the whole list down at once. */
static void skip_shared_digit(struct kt_core *core, struct kt_bucket *bucket)
{
	struct kt_node *child = bucket->child;
	u64 least = bucket->head.time;
	unsigned int digit = kt_digit(child, least);
	struct kt_bucket *part = &child->buckets[digit];

	if ((least ^ bucket->bits) >> child->shift)
		return;
	kt_bucket_open(child, part, least);
	part->bits = bucket->bits;
	prepend_list(&bucket->head, &part->head);
	kt_weigh(core, child, digit, kt_bucket_weight(bucket));
}

/* Deal a bucket's list into its child, and return what is left of @budget. */
static int deal(struct kt_core *core, struct kt_bucket *bucket, int budget)
{
	struct kt_link *head = &bucket->head, *link = head->next;
	struct kt_node *child = bucket->child;
	unsigned int shift = child->shift;

	while (link != head) {
		struct kt_link *next = link->next;
		u64 time = link->time;
		unsigned long digit = (time >> shift) % KT_FANOUT;
		struct kt_bucket *part = &child->buckets[digit];

		if (unlikely(--part->room < 0)) {
			if (part->state == KT_EMPTY)
				kt_bucket_open(child, part, time);
			else
				kt_weigh(core, child, digit, part->weight + 1);
		}
		kt_bucket_append(part, link, time);
		link = next;
		if (!--budget)
			break;
	}
	head->next = link;
	link->prev = head;
	return budget;
}

/*
 * Take a bucket that is KT_UNSORTED or KT_SPLITTING a step towards order.
 * Returns false if it needs a node and every one serves a nearer bucket.
 */
bool kt_refine(struct kt_core *core, struct kt_node *node, unsigned int digit,
	       int *budget)
{
	struct kt_bucket *bucket = &node->buckets[digit];

	if (bucket->state == KT_UNSORTED) {
		if (!node->shift || is_short(bucket)) {
			/* All deadlines in a bucket 1 ns wide are equal. */
			u32 length = node->shift ? sort_list(&bucket->head) : 0;

			bucket->weight = node->shift ? length :
						       kt_bucket_weight(bucket);
			bucket->room = 0;
			bucket->state = KT_SORTED;
			node->heavy &= ~BIT_ULL(digit);
			*budget -= (int)length + 1;
			return true;
		}
		if (!find_node(core, kt_bucket_start(node, digit), budget))
			return false;
		open_child(core, node, digit);
		skip_shared_digit(core, bucket);
		*budget -= OPEN_COST;
	}
	if (*budget > 0)
		*budget = deal(core, bucket, *budget);
	if (kt_link_alone(&bucket->head)) {
		bucket->room = 0;
		bucket->state = KT_SPLIT;
	}
	return true;
}
