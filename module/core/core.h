/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The schedule, as plain C for the module and for the library's process
 * engine. It takes no lock, reads no clock and allocates nothing: its owner
 * serialises calls and passes in the time and the memory. No call does more
 * than a bounded step of work, beyond what its count implies.
 */
#ifndef KT_CORE_H
#define KT_CORE_H

#include "layout.h"

#define KT_TIME_MAX (BIT_ULL(63) - 1)
#define KT_NEVER (~0ULL)

/* The cursor of a finished walk. */
#define KT_WALK_END (~0U)

/**
 * struct kt_memory - a piece of memory
 * @base: where it is
 * @size: its bytes
 * @page: it is a union kt_page. If not, it is a directory and comes zeroed.
 */
struct kt_memory {
	void *base;
	size_t size;
	bool page;
};

/**
 * struct kt_owner - what the core asks of its owner
 * @release: free memory that was supplied
 * @splitting: may be NULL. A bucket of up to @weight triggers, 2^@shift ns wide,
 *	is about to be split.
 */
struct kt_owner {
	void (*release)(struct kt_core *core, struct kt_memory memory);
	void (*splitting)(struct kt_core *core, u64 start, unsigned int shift,
			  u32 weight);
};

/**
 * struct kt_plan - when the core next needs its owner; KT_NEVER if it does not
 * @fire_at: the next deadline. After a cancel or a move it may be earlier.
 * @split_at: when to call kt_core_idle(), if nobody else has called
 */
struct kt_plan {
	u64 fire_at;
	u64 split_at;
};

static inline bool kt_clock_valid(u32 clock)
{
	return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC ||
	       clock == CLOCK_BOOTTIME || clock == CLOCK_TAI;
}

/* @seed keeps the ids of one schedule from being good in the next. */
void kt_core_init(struct kt_core *core, const struct kt_owner *owner, u32 seed);
void kt_core_destroy(struct kt_core *core);

/* The owner wakes readers up to @slack late, which leaves a worker that time. */
static inline void kt_core_set_slack(struct kt_core *core, u64 slack)
{
	core->slack = slack;
}

/*
 * Before @count triggers are added, supply memory until none is wanted. That
 * covers the worst that moving, splitting and firing them can need.
 */
bool kt_core_wants(struct kt_core *core, u32 count, struct kt_memory *memory);
void kt_core_supply(struct kt_core *core, struct kt_memory memory);
/* Release what is not needed, as cancelling and firing do by themselves. */
void kt_core_trim(struct kt_core *core);

static inline u32 kt_core_live(const struct kt_core *core)
{
	return core->store.live;
}

/* How many of @count triggers more there are ids for. */
static inline u32 kt_core_fits(const struct kt_core *core, u32 count)
{
	return kt_min(count, KTRIGGER_MAX_TRIGGERS - core->store.live);
}

/*
 * Edit as the ioctls do. They set @errors only for the elements that fail, and
 * return how many did.
 */
u32 kt_core_add(struct kt_core *core, u64 now, const struct ktrigger_add *adds,
		u32 count, u64 *ids, s32 *errors);
u32 kt_core_move(struct kt_core *core, u64 now,
		 const struct ktrigger_move *moves, u32 count, s32 *errors);
u32 kt_core_cancel(struct kt_core *core, const u64 *ids, u32 count,
		   s32 *errors);

/*
 * Take up to @capacity firings that are due, in order, and return how many.
 * That can be fewer than are due, even none, where a split is overdue. Before
 * any other edit, settle them: the first @delivered have fired, and the rest go
 * back as they were.
 */
u32 kt_core_take(struct kt_core *core, u64 now, struct ktrigger_firing *firings,
		 u32 capacity);
void kt_core_settle(struct kt_core *core, u64 now,
		    const struct ktrigger_firing *firings, u32 taken,
		    u32 delivered);

/* How many firings one read may gather without holding up the first unduly. */
u64 kt_core_read_limit(struct kt_core *core, u64 now);

/*
 * Call after any change, with how many triggers it edited or fired. It does a
 * matching share of the splitting, so that a busy schedule needs no worker.
 */
struct kt_plan kt_core_plan(struct kt_core *core, u64 now, u32 handled,
			    bool paused);

/* Split ahead by one step, if the plan says so. Returns whether it did. */
bool kt_core_idle(struct kt_core *core, u64 now, bool paused);

int kt_core_get(const struct kt_core *core, u64 id, struct ktrigger_info *info);

/*
 * Walks. Start @cursor at zero and call until it is KT_WALK_END; edits between
 * the calls do no harm.
 */
u32 kt_core_list(const struct kt_core *core, u32 *cursor,
		 struct ktrigger_info *infos, u32 capacity);
void kt_core_count_buckets(const struct kt_core *core, u32 *cursor,
			   struct ktrigger_buckets *buckets);

/* Fill in live, fired, missed and lateness, and add to memory. */
void kt_core_status(const struct kt_core *core, struct ktrigger_status *status);

#endif /* KT_CORE_H */
