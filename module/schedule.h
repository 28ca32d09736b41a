/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A schedule in the kernel: the core, with a clock, a lock and timers.
 *
 * Locks nest in this order: a file's, the registry's, a schedule's, its gate,
 * its wait queue's. A schedule's lock is never held across a page fault or an
 * allocation that can sleep, so no caller can stall another.
 */
#ifndef KT_SCHEDULE_H
#define KT_SCHEDULE_H

#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/notifier.h>
#include <linux/rbtree.h>
#include <linux/timekeeping.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "compat.h"
#include "core/core.h"
#include "quota.h"

/* At a cgroup's limit, fail the add and kill nobody. */
#define KT_GFP (GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

/* One chunk on its way to or from user space. */
union kt_scratch {
	struct {
		union {
			struct ktrigger_add adds[KT_CHUNK];
			struct ktrigger_move moves[KT_CHUNK];
			u64 cancels[KT_CANCEL_CHUNK];
		};
		u64 ids[KT_CHUNK];
	};
	struct ktrigger_firing firings[KT_CHUNK];
	struct ktrigger_info infos[KT_CHUNK];
};

struct kt_schedule {
	/* Held by each file that is bound to it, and by its name. */
	struct kref refs;

	/* Constant. */
	struct ktrigger_config config;
	u64 serial;
	kuid_t owner;
	kgid_t group;
	struct kt_account *account;

	/* Guarded by the registry's lock. */
	struct rb_node by_name;

	/* The wait queue's lock guards writes; poll reads ready without it. */
	wait_queue_head_t wait;
	bool ready;
	u64 wakeups;

	/* Written under both locks, so either serves a reader. */
	bool dead;
	u64 fire_at;

	/*
	 * The gate guards locked. While that is false, the gate stands in for the
	 * lock, which a signalling schedule's fire timer cannot take.
	 */
	spinlock_t gate;
	bool locked;

	/* Guards all below, and starting the timers and the alarm. */
	struct mutex lock;
	bool paused;
	bool suspending;
	u32 charged_triggers;
	struct hrtimer fire_timer;
	struct hrtimer split_timer;
	struct work_struct work;
	struct alarm alarm;
	struct notifier_block suspend_notifier;
	struct kt_core core;
	union kt_scratch scratch;
	/* A chunk's results. Few fail, so it is kept zeroed between chunks. */
	s32 errors[KT_CANCEL_CHUNK];
};

static inline struct kt_schedule *kt_schedule_of(struct kt_core *core)
{
	return container_of(core, struct kt_schedule, core);
}

static inline bool kt_is_named(const struct kt_schedule *schedule)
{
	return schedule->config.name[0];
}

static inline bool kt_is_signalling(const struct kt_schedule *schedule)
{
	return schedule->config.flags & KTRIGGER_SCHEDULE_SIGNAL;
}

static inline bool kt_is_waking(const struct kt_schedule *schedule)
{
	return schedule->config.flags & KTRIGGER_SCHEDULE_WAKE;
}

static inline bool kt_has_news(const struct kt_schedule *schedule)
{
	return READ_ONCE(schedule->ready) || READ_ONCE(schedule->dead);
}

static inline u64 kt_now(const struct kt_schedule *schedule)
{
	switch (schedule->config.clock) {
	case CLOCK_REALTIME:
		return ktime_get_real_ns();
	case CLOCK_BOOTTIME:
		return ktime_get_boottime_ns();
	case CLOCK_TAI:
		return ktime_get_clocktai_ns();
	default:
		return ktime_get_ns();
	}
}

/* schedule.c */
struct kt_schedule *kt_schedule_create(const struct ktrigger_config *config);
int kt_schedule_kill(struct kt_schedule *schedule);
void kt_schedule_put(struct kt_schedule *schedule);
bool kt_schedule_update(struct kt_schedule *schedule, u64 now, u32 handled);
int kt_schedule_set_paused(struct kt_schedule *schedule, bool paused);

/* memory.c */
int kt_memory_admit(struct kt_schedule *schedule, u32 count);
void kt_memory_release(struct kt_core *core, struct kt_memory memory);

/* timer.c */
void kt_timer_setup(struct kt_schedule *schedule);
void kt_timer_follow(struct kt_schedule *schedule, struct kt_plan plan,
		     u64 now);
void kt_timer_exclude(struct kt_schedule *schedule, bool locked);
void kt_timer_wake_next(struct kt_schedule *schedule);
void kt_timer_stop(struct kt_schedule *schedule);

/* signal.c */
u32 kt_signal_add(struct kt_schedule *schedule, u64 now, u32 count,
		  s32 *errors);
u32 kt_signal_move(struct kt_schedule *schedule, u64 now, u32 count,
		   s32 *errors);
u32 kt_signal_cancel(struct kt_schedule *schedule, const u64 *ids, u32 count,
		     s32 *errors);
u32 kt_signal_due(struct kt_schedule *schedule, u64 now);
void kt_signal_drop_all(struct kt_schedule *schedule);

/* suspend.c */
int kt_suspend_check(const struct ktrigger_config *config);
void kt_suspend_watch(struct kt_schedule *schedule);
void kt_suspend_unwatch(struct kt_schedule *schedule);
void kt_suspend_follow(struct kt_schedule *schedule);

#define kt_assert_locked(schedule)                           \
	lockdep_assert(lockdep_is_held(&(schedule)->lock) || \
		       lockdep_is_held(&(schedule)->gate))

static inline void kt_lock_even_if_dead(struct kt_schedule *schedule)
{
	mutex_lock(&schedule->lock);
	if (unlikely(kt_is_signalling(schedule)))
		kt_timer_exclude(schedule, true);
}

static inline void kt_unlock(struct kt_schedule *schedule)
{
	if (unlikely(kt_is_signalling(schedule)))
		kt_timer_exclude(schedule, false);
	mutex_unlock(&schedule->lock);
}

/* Take the lock, unless the schedule was destroyed. */
static inline int kt_lock(struct kt_schedule *schedule)
{
	kt_lock_even_if_dead(schedule);
	if (likely(!schedule->dead))
		return 0;
	kt_unlock(schedule);
	return -ENODEV;
}

#endif /* KT_SCHEDULE_H */
