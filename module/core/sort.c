// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Sorting a short bucket, stably: deal it into about as many bins as it has
 * triggers, keep each bin in order by insertion, and join the bins.
 */
#include "trie.h"

/* How far insertions may search in all. Few triggers never need more. */
#define SEARCH_MAX (KT_FEW * KT_FEW)

/* Count the list if it is short, since its weight only says how long at most. */
static bool recount(struct kt_bucket *bucket)
{
	const struct kt_link *link = bucket->head.next;
	u32 length = 0;

	for (; link != &bucket->head; link = link->next)
		if (++length > KT_FEW)
			return false;
	bucket->weight = bucket->room + length;
	return true;
}

/*
 * A bin is a chain by @prev, from its latest trigger back to the head, whose
 * time ends any search. Returns the first trigger not dealt: the head, unless
 * the deadlines are too clustered.
 */
static struct kt_link *deal_to_bins(struct kt_link *head, struct kt_link **bins,
				    unsigned int shift, unsigned long mask)
{
	struct kt_link *link;
	int searches = SEARCH_MAX;

	for (link = head->next; link != head; link = link->next) {
		u64 time = link->time;
		struct kt_link **place = &bins[time >> shift & mask];

		while (time < (*place)->time) {
			place = &(*place)->prev;
			if (unlikely(!--searches))
				return link;
		}
		link->prev = *place;
		*place = link;
	}
	return head;
}

/* Link the bins in order, ahead of @rest. */
static void join_bins(struct kt_link *head, struct kt_link **bins,
		      unsigned long count, struct kt_link *rest)
{
	while (count--) {
		struct kt_link *link = bins[count];

		if (link == head)
			continue;
		rest->prev = link;
		do {
			link->next = rest;
			rest = link;
			link = link->prev;
		} while (link != head);
	}
	rest->prev = head;
	head->next = rest;
}

/* Returns false, with ties still in order, if it should be split instead. */
bool kt_sort(struct kt_core *core, struct kt_bucket *bucket, int *budget)
{
	struct kt_link *head = &bucket->head, *rest;
	u64 differing = head->time ^ bucket->bits;
	unsigned int bits, shift;
	unsigned long bins;
	u32 weight = kt_bucket_weight(bucket);

	if (weight > (bucket->restless ? KT_FEW : KT_SORT_MAX)) {
		if (!recount(bucket))
			return false;
		weight = kt_bucket_weight(bucket);
	}
	*budget -= (int)weight + 1;
	if (weight < 2 || !differing)
		return true;

	bits = kt_highest_bit(kt_min(weight, KT_SORT_BINS));
	shift = kt_minus(kt_highest_bit(differing) + 1, bits);
	bins = 1UL << bits;
#pragma GCC unroll 8
	for (unsigned long bin = 0; bin < bins; bin++)
		core->bins[bin] = head;
	rest = deal_to_bins(head, core->bins, shift, bins - 1);
	join_bins(head, core->bins, bins, rest);
	bucket->restless = rest != head;
	return rest == head;
}
