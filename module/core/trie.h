/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The trie of buckets: what the rest of the core uses of it. A budget bounds a
 * call's work, in units of one trigger sorted or dealt into a narrower bucket.
 */
#ifndef KT_CORE_TRIE_H
#define KT_CORE_TRIE_H

#include "store.h"

/* trie.c */
void kt_make_room(struct kt_core *core, struct kt_node *node,
		  struct kt_bucket *bucket, u64 deadline);
void kt_weigh(struct kt_core *core, struct kt_node *node, unsigned int digit,
	      u64 weight);
struct kt_bucket *kt_front(struct kt_core *core, u64 now, int *budget);

void kt_drop_node(struct kt_core *core, struct kt_node *node);

/* sort.c */
bool kt_sort(struct kt_core *core, struct kt_bucket *bucket, int *budget);

/* split.c */
bool kt_refine(struct kt_core *core, struct kt_node *node, unsigned int digit,
	       int *budget);

/* plan.c */
u64 kt_lead(const struct kt_core *core, u32 weight);

static inline void kt_link_init(struct kt_link *link)
{
	link->next = link;
	link->prev = link;
}

/* For a bucket, that its list is empty; for a trigger, that it is idle. */
static inline bool kt_link_alone(const struct kt_link *link)
{
	return link->next == link;
}

static inline void kt_link_between(struct kt_link *link, struct kt_link *prev,
				   struct kt_link *next)
{
	link->next = next;
	link->prev = prev;
	prev->next = link;
	next->prev = link;
}

static inline void kt_unlink(struct kt_link *link)
{
	struct kt_link *next = link->next, *prev = link->prev;

	prev->next = next;
	next->prev = prev;
}

static inline unsigned long kt_digit(const struct kt_node *node, u64 time)
{
	return (time >> node->shift) % KT_FANOUT;
}

static inline u64 kt_bucket_start(const struct kt_node *node,
				  unsigned int digit)
{
	return node->start + ((u64)digit << node->shift);
}

static inline u32 kt_bucket_weight(const struct kt_bucket *bucket)
{
	return bucket->weight - bucket->room;
}

/* No trigger in @bucket is due before this. */
static inline u64 kt_bucket_time(const struct kt_bucket *bucket)
{
	return bucket->state == KT_SORTED ? bucket->head.next->time :
					    bucket->head.time;
}

/* Make an empty bucket ready for a first trigger, which it counts already. */
static inline void kt_bucket_open(struct kt_node *node,
				  struct kt_bucket *bucket, u64 deadline)
{
	kt_link_init(&bucket->head);
	bucket->head.time = deadline;
	bucket->bits = 0;
	bucket->weight = KT_HEAVY;
	bucket->room = KT_HEAVY - 1;
	bucket->state = KT_UNSORTED;
	bucket->restless = false;
	node->occupied |= BIT_ULL(kt_digit(node, deadline));
}

static inline void kt_bucket_append(struct kt_bucket *bucket,
				    struct kt_link *link, u64 deadline)
{
	kt_link_between(link, bucket->head.prev, &bucket->head);
	bucket->bits |= deadline;
	if (unlikely(deadline < bucket->head.time))
		bucket->head.time = deadline;
}

static inline struct kt_node *kt_finger(const struct kt_core *core, u64 time)
{
	return core->finger[kt_highest_bit((time ^ core->cursor) | 1)];
}

static __always_inline struct kt_bucket *kt_bucket_at(struct kt_node *node,
						      unsigned long digit)
{
	struct kt_bucket *bucket = &node->buckets[digit];

	/* Or gcc works out the address afresh for each field. */
	OPTIMIZER_HIDE_VAR(bucket);
	return bucket;
}

/* Find the bucket for @time in or below @node, and leave that at its node. */
static __always_inline struct kt_bucket *kt_descend(struct kt_node **node,
						    u64 time)
{
	for (;;) {
		unsigned long digit = kt_digit(*node, time);

		if (!(*node)->through[digit])
			return kt_bucket_at(*node, digit);
		*node = (*node)->through[digit];
	}
}

/* Count a place in @bucket. If that fails, it needs kt_make_room(). */
static __always_inline bool kt_claim(struct kt_bucket *bucket)
{
	return likely(--bucket->room >= 0);
}

/* Claim a place in @node itself, if it spans @deadline and has one ready. */
static __always_inline bool kt_guess(struct kt_node *node,
				     struct kt_bucket **bucket, u64 deadline)
{
	u64 digit = (deadline - node->start) >> node->shift;

	if (unlikely(digit >= KT_FANOUT))
		return false;
	*bucket = kt_bucket_at(node, digit);
	if (kt_claim(*bucket))
		return true;
	(*bucket)->room = 0;
	return false;
}

/*
 * Arm a trigger that is in no bucket, and return the one that it went to. Most
 * go to the same node as the last, which @last remembers; it starts as the root.
 */
static __always_inline struct kt_bucket *kt_arm(struct kt_core *core,
						struct kt_node **last,
						struct kt_trigger *trigger,
						u64 deadline)
{
	struct kt_bucket *bucket;

	if (unlikely(!kt_guess(*last, &bucket, deadline))) {
		*last = kt_finger(core, deadline);
		bucket = kt_descend(last, deadline);
		if (!kt_claim(bucket))
			kt_make_room(core, *last, bucket, deadline);
	}
	trigger->link.time = deadline;
	kt_bucket_append(bucket, &trigger->link, deadline);
	return bucket;
}

#endif /* KT_CORE_TRIE_H */
