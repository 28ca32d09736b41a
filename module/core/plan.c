// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Deciding which bucket to split ahead of need, when, and on whose time. */
#include "trie.h"

/*
 * A bucket is split this long before it starts. The first term lets a worker
 * get a CPU, and the second is many times what its triggers cost to deal.
 */
#define LEAD_NS 1000000
#define LEAD_NS_PER_TRIGGER 2048

/* The most buckets that one survey looks at, and its usual cost as a budget. */
#define SURVEY_MAX 256
#define SURVEY_COST 16

/* The budget of a caller's share: enough where calls leave a worker no gap. */
#define SHARE 32
#define SHARE_PER_TRIGGER 4

/* The budget for getting the first bucket ready, besides that share. */
#define FRONT 64

/* The most that a worker does in a step, and the time that a unit may take. */
#define STEP 512
#define NS_PER_UNIT 128

/* A worker keeps this far clear of a firing, so as not to delay its reader. */
#define GAP_NS 40000
/* It starts this long after a call, whose caller it might otherwise preempt. */
#define RETURN_NS 20000
/* A firing that lies unread this long has no reader to delay. */
#define UNREAD_NS 10000000

/*
 * The lead counts back from a bucket's start, and not from its least deadline: a
 * trigger added later may fall anywhere in it, and must not find it unsplit.
 */
u64 kt_lead(const struct kt_core *core, u32 weight)
{
	return LEAD_NS + kt_min(weight, core->store.live) * LEAD_NS_PER_TRIGGER;
}

/* Make the nearest heavy bucket whose time has come the target, if any has. */
static void survey(struct kt_core *core, u64 now)
{
	struct kt_node *node = &core->root;
	u64 left = node->heavy;

	core->target = NULL;
	core->split_at = KT_NEVER;
	for (int seen = 0; seen < SURVEY_MAX && (left || node->parent);) {
		const struct kt_bucket *bucket;
		unsigned int digit;
		u64 start, time;

		if (!left) {
			struct kt_node *child = node;

			node = child->parent;
			digit = kt_digit(node, child->start);
			if (!child->heavy)
				node->heavy &= ~BIT_ULL(digit);
			left = node->heavy & (~1ULL << digit);
			continue;
		}

		digit = kt_lowest_bit(left);
		bucket = &node->buckets[digit];
		start = kt_bucket_start(node, digit);
		seen++;
		if (kt_minus(start, kt_lead(core, node->heaviest)) >=
		    core->split_at) {
			left = 0;
		} else if (bucket->state == KT_SPLIT) {
			node = node->children[digit];
			left = node->heavy;
		} else {
			time = kt_minus(start, kt_lead(core, bucket->weight));
			if (time <= now) {
				core->target = node;
				core->target_digit = digit;
				return;
			}
			core->split_at = kt_min(core->split_at, time);
			left &= left - 1;
		}
	}
	/* All that it saw had been dealt with: there is more to look through. */
	if (core->split_at == KT_NEVER && core->root.heavy)
		core->split_at = 0;
}

static bool has_target(struct kt_core *core, u64 now)
{
	const struct kt_node *node = core->target;
	unsigned int digit = core->target_digit;

	if (core->split_at <= now ||
	    (node && (!(node->heavy & BIT_ULL(digit)) ||
		      node->buckets[digit].state == KT_SPLIT)))
		survey(core, now);
	return core->target;
}

/* A target that gets no node is left until the next survey. */
static void split_ahead(struct kt_core *core, u64 now, int budget)
{
	while (budget > 0 && has_target(core, now)) {
		if (!kt_refine(core, core->target, core->target_digit, &budget))
			core->target = NULL;
		budget -= SURVEY_COST;
	}
}

static u64 next_firing(struct kt_core *core, u64 now, int budget)
{
	struct kt_bucket *front = kt_front(core, now, &budget);

	return front ? kt_bucket_time(front) : KT_NEVER;
}

/* When a reader will come for the firing at @fire_at, unless it has begun. */
static u64 reader_at(const struct kt_core *core, u64 fire_at)
{
	if (fire_at == KT_NEVER || fire_at <= core->last_take)
		return fire_at;
	return fire_at + core->slack;
}

struct kt_plan kt_core_plan(struct kt_core *core, u64 now, u32 handled,
			    bool paused)
{
	int share = SHARE + SHARE_PER_TRIGGER * (int)handled;
	struct kt_plan plan = { .fire_at = next_firing(core, now,
						       FRONT + share) };
	u64 busy;

	if (!core->store.live)
		return (struct kt_plan){ KT_NEVER, KT_NEVER };

	/* A reader that is behind splits on demand, while the cache is warm. */
	if (has_target(core, now) && handled && plan.fire_at > now) {
		split_ahead(core, now, share);
		plan.fire_at = next_firing(core, now, FRONT);
	}
	if (paused)
		plan.fire_at = KT_NEVER;

	plan.split_at = core->target ? now : core->split_at;
	if (handled)
		plan.split_at = kt_max(plan.split_at, now + RETURN_NS);
	busy = reader_at(core, plan.fire_at);
	if (plan.split_at != KT_NEVER &&
	    busy < kt_max(plan.split_at, now) + GAP_NS) {
		if (core->last_take <= now)
			busy = kt_max(busy, core->last_take);
		plan.split_at = kt_max(plan.split_at, busy + UNREAD_NS);
	}
	return plan;
}

bool kt_core_idle(struct kt_core *core, u64 now, bool paused)
{
	struct kt_plan plan = kt_core_plan(core, now, 0, paused);
	u64 busy = reader_at(core, plan.fire_at);
	u64 gap = busy > now ? busy - now : KT_NEVER;

	if (plan.split_at > now)
		return false;
	split_ahead(core, now, (int)kt_min(STEP, SHARE + gap / NS_PER_UNIT));
	return true;
}
