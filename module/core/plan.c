// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Deciding which bucket to split ahead of need, when, and on whose time. */
#include "trie.h"

/*
 * A bucket is split this long before it starts. The first term lets a worker
 * get a CPU, and the second is many times what its triggers cost to deal.
 */
#define LEAD_NS 1000000
#define LEAD_NS_PER_TRIGGER 2048

/* The most heavy buckets that one survey weighs up. */
#define SURVEY_MAX 256

/* The budget of a caller's share: enough to keep up at one call per GAP_NS. */
#define SHARE 64
#define SHARE_PER_TRIGGER 4

/* The budget of a worker's step: a few microseconds. */
#define STEP 384

/* A worker keeps this far clear of a firing, so as not to delay its reader. */
#define GAP_NS 40000
/* A firing that lies unread this long has no reader to delay. */
#define UNREAD_NS 10000000

/*
 * From the start, and not from the least deadline: a trigger added later may
 * fall anywhere in the bucket, and must not find it full and unsplit.
 */
u64 kt_split_time(const struct kt_core *core, u64 start, u32 weight)
{
	u64 triggers = kt_min(weight, core->store.live);

	return kt_minus(start, LEAD_NS + triggers * LEAD_NS_PER_TRIGGER);
}

/*
 * Find the nearest heavy bucket whose time has come. If there is none, note
 * when there will be and return NULL.
 */
static struct kt_node *survey(struct kt_core *core, u64 now,
			      unsigned int *digit)
{
	struct kt_node *node = &core->root;
	u64 left = node->heavy, soonest = KT_NEVER;

	for (int seen = 0; seen < SURVEY_MAX && (left || node->parent);) {
		struct kt_bucket *bucket;
		u64 start;

		if (!left) {
			struct kt_node *child = node;

			node = child->parent;
			*digit = kt_digit(node, child->start);
			if (!child->heavy)
				node->heavy &= ~BIT_ULL(*digit);
			left = node->heavy & (~1ULL << *digit);
			continue;
		}

		*digit = kt_lowest_bit(left);
		bucket = &node->buckets[*digit];
		if (bucket->state == KT_SPLIT) {
			node = bucket->child;
			left = node->heavy;
			continue;
		}

		start = kt_bucket_start(node, *digit);
		if (kt_split_time(core, start, ~0U) >= soonest)
			break;
		soonest = kt_min(soonest,
				 kt_split_time(core, start, bucket->weight));
		if (soonest <= now)
			return node;
		left &= left - 1;
		seen++;
	}
	core->split_at = soonest;
	return NULL;
}

static void split_ahead(struct kt_core *core, u64 now, int budget)
{
	while (budget > 0 && core->split_at <= now) {
		unsigned int digit;
		struct kt_node *node = survey(core, now, &digit);

		if (node && !kt_refine(core, node, digit, &budget)) {
			core->starved = true;
			core->split_at = KT_NEVER;
		}
		budget -= SHARE / 4;
	}
}

struct kt_plan kt_core_plan(struct kt_core *core, u64 now, u32 handled,
			    bool paused)
{
	struct kt_plan plan = { KT_NEVER, KT_NEVER };
	int share = SHARE + SHARE_PER_TRIGGER * (int)handled, budget = share;
	struct kt_bucket *front = kt_front(core, now, &budget);

	if (!core->store.live)
		return plan;

	/* A reader that is behind splits on demand, while the cache is warm. */
	if (handled && core->split_at <= now && front &&
	    kt_bucket_time(front) > now) {
		split_ahead(core, now, share);
		budget = SHARE;
		front = kt_front(core, now, &budget);
	}

	if (front && !paused)
		plan.fire_at = kt_bucket_time(front);
	plan.split_at = core->split_at;
	if (plan.split_at != KT_NEVER &&
	    plan.fire_at < kt_max(plan.split_at, now) + GAP_NS) {
		u64 busy = plan.fire_at;

		if (core->last_take <= now)
			busy = kt_max(busy, core->last_take);
		plan.split_at = kt_max(plan.split_at, busy + UNREAD_NS);
	}
	return plan;
}

bool kt_core_idle(struct kt_core *core, u64 now, bool paused)
{
	if (kt_core_plan(core, now, 0, paused).split_at > now)
		return false;
	split_ahead(core, now, STEP);
	return true;
}
