// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * When things happen. A schedule has two timers:
 *
 * - the fire timer wakes a reader or, if the schedule signals, its eventfds;
 * - the split timer wakes the work, which splits buckets ahead of need.
 *
 * Both are absolute, so they follow clock steps and resume unaided. Whoever
 * they wake ends with kt_schedule_update(), which arms them again.
 *
 * A hop through a worker would double a signal's lateness. So a signalling
 * schedule's fire timer is a soft one, and signals a few firings itself, with
 * interrupts on and within its owner's share of time. It leaves the rest to the
 * work, which competes as one process of that owner's would.
 */
#include <linux/poll.h>

#include "schedule.h"

/* The fire timer starts no new round of signals after this long. */
#define HURRY_NS (20 * NSEC_PER_USEC)

static void start_work(struct kt_schedule *schedule)
{
	kt_queue_work(schedule->account, &schedule->work);
}

/* One bounded step. If more is left, the work goes to the back of its queue. */
static void do_work(struct work_struct *work)
{
	struct kt_schedule *schedule = container_of(work, struct kt_schedule,
						    work);
	u32 fired = 0;
	u64 now;

	if (kt_lock(schedule))
		return;
	now = kt_now(schedule);
	if (kt_is_signalling(schedule))
		fired = kt_signal_due(schedule, now);
	if (!fired)
		kt_core_idle(&schedule->core, now, schedule->paused);
	kt_schedule_update(schedule, now, fired);
	if (kt_is_signalling(schedule) && READ_ONCE(schedule->ready))
		start_work(schedule);
	kt_unlock(schedule);
}

static void wake_reader(struct kt_schedule *schedule)
{
	lockdep_assert_held(&schedule->wait.lock);

	wake_up_locked_poll(&schedule->wait, EPOLLIN | EPOLLRDNORM);
}

/* Returns false if the timer was moved or called off while on its way. */
static bool note_expiry(struct kt_schedule *schedule)
{
	lockdep_assert_held(&schedule->wait.lock);

	if (schedule->fire_at == KT_NEVER ||
	    hrtimer_is_queued(&schedule->fire_timer))
		return false;
	schedule->wakeups++;
	WRITE_ONCE(schedule->ready, true);
	return true;
}

static enum hrtimer_restart on_fire_timer(struct hrtimer *timer)
{
	struct kt_schedule *schedule = container_of(timer, struct kt_schedule,
						    fire_timer);
	unsigned long flags;

	spin_lock_irqsave(&schedule->wait.lock, flags);
	if (note_expiry(schedule))
		wake_reader(schedule);
	spin_unlock_irqrestore(&schedule->wait.lock, flags);
	return HRTIMER_NORESTART;
}

static void signal_at_once(struct kt_schedule *schedule)
{
	u64 start = ktime_get_ns(), end;

	lockdep_assert_held(&schedule->gate);

	if (schedule->locked || schedule->dead ||
	    !kt_may_hurry(schedule->account, start))
		return;
	do {
		u64 now = kt_now(schedule);

		kt_schedule_update(schedule, now, kt_signal_due(schedule, now));
		end = ktime_get_ns();
	} while (READ_ONCE(schedule->ready) && end - start < HURRY_NS);
	kt_charge_hurry(schedule->account, start, end);
}

static enum hrtimer_restart on_signal_timer(struct hrtimer *timer)
{
	struct kt_schedule *schedule = container_of(timer, struct kt_schedule,
						    fire_timer);
	bool expired;

	spin_lock_irq(&schedule->wait.lock);
	expired = note_expiry(schedule);
	spin_unlock_irq(&schedule->wait.lock);
	if (!expired)
		return HRTIMER_NORESTART;

	spin_lock(&schedule->gate);
	signal_at_once(schedule);
	spin_unlock(&schedule->gate);
	if (READ_ONCE(schedule->ready))
		start_work(schedule);
	return HRTIMER_NORESTART;
}

/* Keep the fire timer out while a task has the lock, or let it in again. */
void kt_timer_exclude(struct kt_schedule *schedule, bool locked)
{
	lockdep_assert_held(&schedule->lock);

	spin_lock_bh(&schedule->gate);
	schedule->locked = locked;
	spin_unlock_bh(&schedule->gate);
}

static enum hrtimer_restart on_split_timer(struct hrtimer *timer)
{
	start_work(container_of(timer, struct kt_schedule, split_timer));
	return HRTIMER_NORESTART;
}

static enum hrtimer_mode fire_mode(const struct kt_schedule *schedule)
{
	return kt_is_signalling(schedule) ? HRTIMER_MODE_ABS_SOFT :
					    HRTIMER_MODE_ABS;
}

void kt_timer_setup(struct kt_schedule *schedule)
{
	clockid_t clock = schedule->config.clock;

	schedule->fire_at = KT_NEVER;
	spin_lock_init(&schedule->gate);
	hrtimer_setup(&schedule->fire_timer,
		      kt_is_signalling(schedule) ? on_signal_timer :
						   on_fire_timer,
		      clock, fire_mode(schedule));
	hrtimer_setup(&schedule->split_timer, on_split_timer, clock,
		      HRTIMER_MODE_ABS);
	INIT_WORK(&schedule->work, do_work);
}

static void set_fire_timer(struct kt_schedule *schedule, u64 at, u64 now)
{
	u64 slack = schedule->config.slack;
	bool ready = READ_ONCE(schedule->ready), due = at <= now;

	if (!ready && at == schedule->fire_at)
		return;
	/* A stream of past expiries would hold off the timer interrupt. */
	if (!due && at != KT_NEVER)
		due = at + slack <= kt_now(schedule);
	/* Whoever was woken for that is still on it. */
	if (ready && due)
		return;

	spin_lock_irq(&schedule->wait.lock);
	schedule->fire_at = due ? KT_NEVER : at;
	WRITE_ONCE(schedule->ready, due);
	if (due && kt_is_signalling(schedule))
		start_work(schedule);
	else if (due)
		wake_reader(schedule);
	else if (at == KT_NEVER)
		hrtimer_try_to_cancel(&schedule->fire_timer);
	else
		hrtimer_start_range_ns(&schedule->fire_timer, at, slack,
				       fire_mode(schedule));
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
	kt_assert_locked(schedule);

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
	cancel_work_sync(&schedule->work);
}
