// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * When things happen. A schedule has two timers, whose callbacks only wake:
 *
 * - the fire timer wakes a reader or, if the schedule signals, its work;
 * - the split timer wakes the work, which splits buckets ahead of need.
 *
 * Both are absolute, so they follow clock steps and resume unaided. Whoever
 * they wake ends with kt_schedule_update(), which arms them again.
 */
#include <linux/poll.h>

#include "schedule.h"

/* Signals must be punctual; splitting has time, and may use an idle CPU. */
static struct workqueue_struct *signal_queue, *split_queue;

int __init kt_timers_init(void)
{
	signal_queue = alloc_workqueue("ktrigger_signal", WQ_HIGHPRI, 0);
	if (!signal_queue)
		return -ENOMEM;
	split_queue = alloc_workqueue("ktrigger_split", WQ_UNBOUND, 0);
	if (!split_queue) {
		destroy_workqueue(signal_queue);
		return -ENOMEM;
	}
	return 0;
}

void kt_timers_exit(void)
{
	destroy_workqueue(split_queue);
	destroy_workqueue(signal_queue);
}

static void start_work(struct kt_schedule *schedule)
{
	queue_work(kt_is_signalling(schedule) ? signal_queue : split_queue,
		   &schedule->work);
}

/* One bounded step. If more is left, the work goes to the back of its queue. */
static void do_work(struct work_struct *work)
{
	struct kt_schedule *schedule = container_of(work, struct kt_schedule,
						    work);
	struct kt_core *core = &schedule->core;
	u32 fired = 0;
	u64 now;

	if (kt_lock(schedule))
		return;
	now = kt_now(schedule);
	if (kt_is_signalling(schedule) && !schedule->paused)
		fired = kt_signal_due(schedule, now);
	if (!fired)
		kt_core_idle(core, now, schedule->paused);
	if (kt_schedule_update(schedule, now, fired) &&
	    kt_is_signalling(schedule))
		start_work(schedule);
	kt_unlock(schedule);
}

static void become_ready(struct kt_schedule *schedule)
{
	lockdep_assert_held(&schedule->wait.lock);

	WRITE_ONCE(schedule->ready, true);
	if (kt_is_signalling(schedule))
		start_work(schedule);
	else
		wake_up_locked_poll(&schedule->wait, EPOLLIN | EPOLLRDNORM);
}

static enum hrtimer_restart on_fire_timer(struct hrtimer *timer)
{
	struct kt_schedule *schedule = container_of(timer, struct kt_schedule,
						    fire_timer);
	unsigned long flags;

	spin_lock_irqsave(&schedule->wait.lock, flags);
	/* It may have been moved or called off while this was on its way. */
	if (schedule->fire_at != KT_NEVER && !hrtimer_is_queued(timer)) {
		schedule->wakeups++;
		become_ready(schedule);
	}
	spin_unlock_irqrestore(&schedule->wait.lock, flags);
	return HRTIMER_NORESTART;
}

static enum hrtimer_restart on_split_timer(struct hrtimer *timer)
{
	start_work(container_of(timer, struct kt_schedule, split_timer));
	return HRTIMER_NORESTART;
}

void kt_timer_setup(struct kt_schedule *schedule)
{
	clockid_t clock = schedule->config.clock;

	schedule->fire_at = KT_NEVER;
	hrtimer_setup(&schedule->fire_timer, on_fire_timer, clock,
		      HRTIMER_MODE_ABS);
	hrtimer_setup(&schedule->split_timer, on_split_timer, clock,
		      HRTIMER_MODE_ABS);
	INIT_WORK(&schedule->work, do_work);
}

static void set_fire_timer(struct kt_schedule *schedule, u64 at, u64 now)
{
	u64 slack = schedule->config.slack;
	bool due = at <= now;

	if (READ_ONCE(schedule->ready) ? due : at == schedule->fire_at)
		return;
	/* A stream of past expiries would hold off the timer interrupt. */
	if (!due && at != KT_NEVER)
		due = at + slack <= kt_now(schedule);

	spin_lock_irq(&schedule->wait.lock);
	schedule->fire_at = due ? KT_NEVER : at;
	if (due) {
		become_ready(schedule);
	} else {
		WRITE_ONCE(schedule->ready, false);
		if (at == KT_NEVER)
			hrtimer_try_to_cancel(&schedule->fire_timer);
		else
			hrtimer_start_range_ns(&schedule->fire_timer, at, slack,
					       HRTIMER_MODE_ABS);
	}
	spin_unlock_irq(&schedule->wait.lock);
}

/* Each firing puts this time off; one early wake is cheaper than following. */
static void set_split_timer(struct kt_schedule *schedule, u64 at, u64 now)
{
	struct hrtimer *timer = &schedule->split_timer;
	bool queued = hrtimer_is_queued(timer);

	if (at <= now) {
		start_work(schedule);
	} else if (at > KT_TIME_MAX) {
		if (queued)
			hrtimer_try_to_cancel(timer);
	} else if (!queued || at < hrtimer_get_expires(timer)) {
		hrtimer_start(timer, at, HRTIMER_MODE_ABS);
	}
}

void kt_timer_follow(struct kt_schedule *schedule, struct kt_plan plan, u64 now)
{
	lockdep_assert_held(&schedule->lock);

	set_fire_timer(schedule, plan.fire_at, now);
	set_split_timer(schedule, plan.split_at, now);
}

/* A reader that leaves firings behind owes the next one a wake. */
void kt_timer_wake_next(struct kt_schedule *schedule)
{
	if (READ_ONCE(schedule->ready))
		wake_up_poll(&schedule->wait, EPOLLIN | EPOLLRDNORM);
}

/* The timers start the work, but once dead the work starts nothing. */
void kt_timer_stop(struct kt_schedule *schedule)
{
	hrtimer_cancel(&schedule->fire_timer);
	hrtimer_cancel(&schedule->split_timer);
	cancel_work_sync(&schedule->work);
}
