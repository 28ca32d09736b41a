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

/*
 * Signals must be punctual, so they run ahead of ordinary processes, but only
 * within their owner's share of time. The excess, like all splitting, goes to
 * the owner's own queue, which competes as one process of theirs would.
 */
static struct workqueue_struct *urgent_queue;

int __init kt_timers_init(void)
{
	urgent_queue = alloc_workqueue("ktrigger", WQ_HIGHPRI | WQ_PERCPU, 0);
	return urgent_queue ? 0 : -ENOMEM;
}

void kt_timers_exit(void)
{
	destroy_workqueue(urgent_queue);
}

static void start_work(struct kt_schedule *schedule)
{
	if (kt_is_signalling(schedule) && kt_may_hurry(schedule->account))
		queue_work(urgent_queue, &schedule->urgent_work);
	else
		kt_queue_work(schedule->account, &schedule->work);
}

/* One bounded step. If more is left, the work goes to the back of a queue. */
static void take_step(struct kt_schedule *schedule)
{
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

static void do_work(struct work_struct *work)
{
	take_step(container_of(work, struct kt_schedule, work));
}

static void do_urgent_work(struct work_struct *work)
{
	struct kt_schedule *schedule = container_of(work, struct kt_schedule,
						    urgent_work);
	u64 start = ktime_get_ns();

	/* The owner's other schedules may have been ahead in the queue. */
	if (!kt_may_hurry(schedule->account)) {
		kt_queue_work(schedule->account, &schedule->work);
		return;
	}
	take_step(schedule);
	kt_charge_hurry(schedule->account, start);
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
	INIT_WORK(&schedule->urgent_work, do_urgent_work);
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

/* Once the schedule is dead, each of these can start only those after it. */
void kt_timer_stop(struct kt_schedule *schedule)
{
	hrtimer_cancel(&schedule->fire_timer);
	hrtimer_cancel(&schedule->split_timer);
	cancel_work_sync(&schedule->urgent_work);
	cancel_work_sync(&schedule->work);
}
