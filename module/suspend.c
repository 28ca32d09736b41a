// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Waking schedules. While the machine is up they are like any other. As it goes
 * to sleep, an alarm is set for the first deadline still ahead. So no split
 * wakes it, and no unread firing hides the ones behind it.
 */
#include <linux/capability.h>
#include <linux/suspend.h>

#include "schedule.h"

/* The alarm timers' own rule: with an alarm this near, do not go to sleep. */
#define TOO_SOON_NS (2 * NSEC_PER_SEC)

/*
 * An alarm that comes due on the way down must stop the suspend. The freezer
 * forgets a wake-up from before it began, so the alarm also stays too near.
 */
static void stay_awake(struct alarm *alarm)
{
	pm_system_wakeup();
	alarm_start_timer(alarm, TOO_SOON_NS / 2, true);
}

static alarm_result_t on_alarm(struct alarm *alarm, ktime_t now)
{
	stay_awake(alarm);
	return ALARM_DONE;
}

int kt_suspend_check(const struct ktrigger_config *config)
{
	if (config->clock != CLOCK_REALTIME && config->clock != CLOCK_BOOTTIME)
		return -EINVAL;
	if (!capable(CAP_WAKE_ALARM))
		return -EPERM;
	return alarmtimer_get_rtcdev() ? 0 : -EOPNOTSUPP;
}

/* A trigger that is overdue, and unread, may have further periods ahead. */
static u64 deadline_after(const struct ktrigger_info *info, u64 now)
{
	u64 passed, next;

	if (info->due > now)
		return info->due;
	if (!info->period || info->flags & KTRIGGER_IDLE)
		return KT_NEVER;
	passed = div64_u64(now - info->due, info->period) + 1;
	next = info->due + passed * info->period;
	if ((info->count && passed >= info->count) || next > KT_TIME_MAX)
		return KT_NEVER;
	return next;
}

static u64 first_deadline_after(struct kt_schedule *schedule, u64 now)
{
	struct ktrigger_info infos[8];
	u64 first = KT_NEVER;

	for (u32 cursor = 0; cursor != KT_WALK_END; cond_resched()) {
		u32 count = kt_core_list(&schedule->core, &cursor, infos,
					 ARRAY_SIZE(infos));

		for (u32 i = 0; i < count; i++)
			first = min(first, deadline_after(&infos[i], now));
	}
	return first;
}

/* Returns the time that it was set to, or KT_NEVER. */
static u64 set_alarm(struct kt_schedule *schedule, u64 now)
{
	u64 at = KT_NEVER;

	lockdep_assert_held(&schedule->lock);

	if (schedule->suspending && !schedule->paused)
		at = first_deadline_after(schedule, now);
	alarm_cancel(&schedule->alarm);
	if (at != KT_NEVER && !alarm_start_timer(&schedule->alarm, at, false))
		stay_awake(&schedule->alarm);
	return at;
}

/* Follow edits made on the way down. It visits every trigger: once a call. */
void kt_suspend_follow(struct kt_schedule *schedule)
{
	if (kt_lock(schedule))
		return;
	if (schedule->suspending)
		set_alarm(schedule, kt_now(schedule));
	kt_unlock(schedule);
}

static int on_suspend(struct notifier_block *notifier, unsigned long event,
		      void *unused)
{
	struct kt_schedule *schedule =
		container_of(notifier, struct kt_schedule, suspend_notifier);
	int error = 0;
	u64 now;

	if ((event != PM_SUSPEND_PREPARE && event != PM_POST_SUSPEND) ||
	    kt_lock(schedule))
		return NOTIFY_DONE;

	now = kt_now(schedule);
	schedule->suspending = event == PM_SUSPEND_PREPARE;
	if (set_alarm(schedule, now) < now + TOO_SOON_NS) {
		/* Whoever refuses hears of no PM_POST_SUSPEND. */
		schedule->suspending = false;
		set_alarm(schedule, now);
		error = -EBUSY;
	}
	kt_unlock(schedule);
	return notifier_from_errno(error);
}

void kt_suspend_watch(struct kt_schedule *schedule)
{
	bool realtime = schedule->config.clock == CLOCK_REALTIME;
	unsigned int flags;

	alarm_init(&schedule->alarm, realtime ? ALARM_REALTIME : ALARM_BOOTTIME,
		   on_alarm);
	schedule->suspend_notifier.notifier_call = on_suspend;
	/* A suspend that is under way has told the notifiers already. */
	flags = lock_system_sleep();
	register_pm_notifier(&schedule->suspend_notifier);
	unlock_system_sleep(flags);
}

void kt_suspend_unwatch(struct kt_schedule *schedule)
{
	unregister_pm_notifier(&schedule->suspend_notifier);
	alarm_cancel(&schedule->alarm);
}
