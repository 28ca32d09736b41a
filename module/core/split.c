// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Splitting a bucket, and merging a node back to reclaim it. */
#include "trie.h"

/* What setting up and merging a node cost, as a budget. */
#define OPEN_COST 16
#define MERGE_COST 64

#define WARM_LISTS 8
#define NEAR_LEADS 16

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
	kt_drop_node(core, node);
	kt_weigh(core, parent, digit, weight);
}

static struct kt_node *farthest_node(struct kt_core *core)
{
	struct kt_node *node = &core->root;

	while (node->split)
		node = node->children[kt_highest_bit(node->split)];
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

/* If the next digit would divide nothing, hand the whole list down at once. */
static void skip_shared_digit(struct kt_core *core, struct kt_bucket *bucket,
			      struct kt_node *child)
{
	u64 least = bucket->head.time;
	unsigned int digit = kt_digit(child, least);
	struct kt_bucket *part = &child->buckets[digit];

	if ((least ^ bucket->bits) >> child->shift)
		return;
	kt_bucket_open(child, part, least);
	part->bits = bucket->bits;
	part->restless = bucket->restless;
	prepend_list(&bucket->head, &part->head);
	kt_weigh(core, child, digit, kt_bucket_weight(bucket));
}

static void start_split(struct kt_core *core, struct kt_node *node,
			unsigned int digit)
{
	struct kt_node *child = kt_store_get_node(&core->store);
	struct kt_bucket *bucket = &node->buckets[digit];

#pragma GCC unroll 16
	for (int i = 0; i < KT_FANOUT; i++) {
		child->buckets[i].room = 0;
		child->buckets[i].state = KT_EMPTY;
		child->through[i] = NULL;
	}
	child->start = kt_bucket_start(node, digit);
	child->occupied = 0;
	child->split = 0;
	child->heavy = 0;
	child->heaviest = 0;
	child->parent = node;
	child->shift = node->shift - KT_DIGIT_BITS;

	node->children[digit] = child;
	node->split |= BIT_ULL(digit);
	bucket->state = KT_SPLITTING;
	if (core->owner->splitting)
		core->owner->splitting(core, child->start, node->shift,
				       kt_bucket_weight(bucket));
	skip_shared_digit(core, bucket, child);
}

/* A bucket, by its place. */
struct place {
	struct kt_node *node;
	unsigned int digit;
};

/*
 * Make room in a part that is being dealt into. Returns whether it has just
 * grown too long to sort.
 */
static bool grow_part(struct kt_core *core, struct kt_node *node,
		      struct kt_bucket *part, u64 time)
{
	u32 weight = part->weight + 1;

	if (part->state == KT_EMPTY) {
		kt_bucket_open(node, part, time);
		return false;
	}
	kt_weigh(core, node, kt_digit(node, time), weight);
	return weight > KT_SORT_MAX && weight < 2 * KT_SORT_MAX;
}

/*
 * Deal a splitting bucket's list into its child while the budget lasts, which
 * must be positive. If @overlong is given, stop at a part that has just grown
 * too long to sort, and say which.
 */
static noinline void deal(struct kt_core *core, struct place from, int *budget,
			  struct place *overlong)
{
	struct kt_bucket *bucket = &from.node->buckets[from.digit];
	struct kt_node *child = from.node->children[from.digit];
	struct kt_link *head = &bucket->head, *link = head->next;
	int left = *budget;

	while (link != head) {
		struct kt_node *node = child;
		u64 time = link->time;
		struct kt_bucket *part = kt_descend(&node, time);
		struct kt_link *next;

		if (!kt_claim(part) && grow_part(core, node, part, time) &&
		    overlong) {
			*overlong = (struct place){ node,
						    kt_digit(node, time) };
			/* Make this round the last, and keep the difference. */
			*budget = left - 1;
			left = 1;
		}
		next = link->next;
		kt_bucket_append(part, link, time);
		link = next;
		if (!--left)
			break;
	}
	if (!overlong || !overlong->node)
		*budget = left;

	head->next = link;
	link->prev = head;
	if (link == head) {
		bucket->room = 0;
		bucket->state = KT_SPLIT;
		from.node->through[from.digit] = child;
	}
}

/*
 * A bucket that is only a few leads wide is near as a whole. Its long parts are
 * then split as soon as they show, so that the rest of it goes straight to the
 * narrower buckets: one pass instead of two, and the one that is saved would
 * miss the cache at every trigger. A small budget has no time for that.
 */
static void continue_split(struct kt_core *core, struct place place,
			   int *budget)
{
	struct kt_bucket *bucket = &place.node->buckets[place.digit];
	bool near = *budget >= KT_SORT_MAX / 2 &&
		    BIT_ULL(place.node->shift) / NEAR_LEADS <=
			    kt_lead(core, kt_bucket_weight(bucket));

	do {
		struct place part = {};
		int whole = 2 * KT_SORT_MAX;

		deal(core, place, budget, near ? &part : NULL);
		if (!part.node || !part.node->shift ||
		    core->store.nodes >= kt_store_node_limit(&core->store))
			continue;
		start_split(core, part.node, part.digit);
		deal(core, part, &whole, NULL);
		*budget -= OPEN_COST + 2 * KT_SORT_MAX - whole;
	} while (*budget > 0 && bucket->state == KT_SPLITTING);
}

/*
 * A list that was dealt long ago costs a cache miss at each link, one after the
 * other. Walking several at once lets the misses overlap.
 */
static void warm(const struct kt_node *node, unsigned int digit)
{
	const struct kt_link *links[WARM_LISTS];
	u32 steps = kt_bucket_weight(&node->buckets[digit]);

	if (digit % WARM_LISTS || steps > KT_SORT_MAX ||
	    node->heaviest <= KT_HEAVY)
		return;
	for (int i = 0; i < WARM_LISTS; i++) {
		const struct kt_bucket *bucket = &node->buckets[digit + i];

		if (bucket->state == KT_EMPTY)
			bucket = &node->buckets[digit];
		links[i] = &bucket->head;
	}
	while (steps--) {
#pragma GCC unroll 8
		for (int i = 0; i < WARM_LISTS; i++)
			links[i] = READ_ONCE(links[i]->next);
	}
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
		warm(node, digit);
		/* All deadlines in a bucket 1 ns wide are equal. */
		if (!node->shift || kt_sort(core, bucket, budget)) {
			bucket->weight = kt_bucket_weight(bucket);
			bucket->room = 0;
			bucket->state = KT_SORTED;
			node->heavy &= ~BIT_ULL(digit);
			return true;
		}
		if (!find_node(core, kt_bucket_start(node, digit), budget))
			return false;
		start_split(core, node, digit);
		*budget -= OPEN_COST;
	}
	if (*budget > 0)
		continue_split(core, (struct place){ node, digit }, budget);
	return true;
}
