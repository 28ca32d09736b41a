/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The scheduler: calls an action whenever a schedule says so.
 *
 * Times are nanoseconds. Intervals run on CLOCK_BOOTTIME and calendar times on
 * CLOCK_REALTIME (the wall clock), so stepping the clock disturbs no interval.
 *
 * Any thread, and any callback, may make any call unless it says otherwise.
 * Callbacks run with no lock held. After fork() a child may only destroy a
 * scheduler and what belongs to it, which leaves the parent's untouched.
 */
#ifndef KTRIGGER_SCHEDULER_H
#define KTRIGGER_SCHEDULER_H

#include <ktrigger/clock.h>
#include <ktrigger/error.h>
#include <ktrigger/handle.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ktrigger_pool;
struct ktrigger_scheduler;
struct ktrigger_scope;
struct ktrigger_work;

/* A schedule's first time later than @after, or zero to end the schedule. */
typedef uint64_t ktrigger_next_fn(void *data, uint64_t after);

/**
 * struct ktrigger_schedule - when to act
 * @name: any text, or NULL; it lets one action tell its schedules apart
 * @delay: start this long from now
 * @at: or start at this wall-clock time; a past time fires at once
 * @period: fixed rate: fire at the start and then every @period, without drift.
 *	With @at, the periods are on the wall clock too.
 * @rest: fixed delay: fire at the start, and then @rest after each end of the
 *	action, wherever it ran
 * @cron: fire at the times of this cron expression that follow the start
 * @zone: the zone of @cron; NULL for the system's
 * @interval: fire when this says, on CLOCK_BOOTTIME. It is given the start, and
 *	after each end of the action the time at which that was due.
 * @calendar: fire when this says, on the wall clock. It is given the start,
 *	then each time that it returned, and after a clock step the new time.
 * @data: for @interval or @calendar, and for the action to look at
 *
 * Set at most one of @period, @rest, @cron, @interval and @calendar. With none
 * the schedule fires once, at its start. The structure and its texts are copied.
 *
 * Wall-clock times that were slept through or stepped over give one firing,
 * with a count of those missed. After a backward step the schedule goes on from
 * the new time, or from its last firing if that is under three hours ahead, and
 * passes over each time at which it has fired already.
 */
struct ktrigger_schedule {
	const char *name;
	uint64_t delay;
	uint64_t at;
	uint64_t period;
	uint64_t rest;
	const char *cron;
	const char *zone;
	ktrigger_next_fn *interval;
	ktrigger_next_fn *calendar;
	void *data;
};

/**
 * struct ktrigger_event - what an action is told; valid until it returns
 * @scheduler: the scheduler
 * @id: the trigger; zero for ktrigger_submit()
 * @schedule: a copy of the schedule that fired; NULL for ktrigger_call_at() and
 *	ktrigger_submit()
 * @data: the action's data
 * @due: the time that the schedule gave, on the clock that it gave it on
 * @missed: times that get no run of their own: those that have passed since
 *	@due (counted up to 100,000 for @cron and @calendar), and those skipped
 *	or refused since the last run
 * @work: private; NULL unless the action is running in a pool
 */
struct ktrigger_event {
	struct ktrigger_scheduler *scheduler;
	uint64_t id;
	const struct ktrigger_schedule *schedule;
	void *data;
	uint64_t due;
	uint64_t missed;
	struct ktrigger_work *work;
};

typedef void ktrigger_action_fn(const struct ktrigger_event *event);

/**
 * struct ktrigger_action - what to do; only @run is needed
 * @run: the action. Without @pool it holds up all others, so keep it short.
 * @data: comes back in each event
 * @pool: run it on a thread of this pool
 * @scope: the scope that the trigger and its work belong to
 * @skip_overlap: skip a firing while the last one's work is queued or running
 * @refused: told of a firing that was skipped (-EALREADY), or that the pool
 *	refused (-EAGAIN when full, -ESHUTDOWN, -ENOMEM). Without it, a
 *	trigger that has no work in the pool is queued even past the limit.
 * @done: called once, when the trigger has ended or was cancelled and none of
 *	its callbacks is running: the place to free @data. It runs on whichever
 *	thread ended it, and not at all if scheduling failed.
 */
struct ktrigger_action {
	ktrigger_action_fn *run;
	void *data;
	struct ktrigger_pool *pool;
	struct ktrigger_scope *scope;
	bool skip_overlap;
	void (*refused)(const struct ktrigger_event *event, int reason);
	void (*done)(void *data);
};

/**
 * struct ktrigger_scheduler_config - all zeros are the defaults
 * @engine: where the triggers are kept. The wall clock's is opened when first
 *	needed, so by default it is the process if the device no longer opens.
 * @slack: how late a firing may come so as to share a wake-up with others
 * @clock_stepped: called like an action once the wall clock has been set, or
 *	the machine has resumed, and the calendar schedules have been adjusted
 * @data: for @clock_stepped
 */
struct ktrigger_scheduler_config {
	enum ktrigger_engine engine;
	uint64_t slack;
	void (*clock_stepped)(void *data);
	void *data;
};

/* Create a scheduler. @config may be NULL. */
int ktrigger_scheduler_create(struct ktrigger_scheduler **scheduler,
			      const struct ktrigger_scheduler_config *config,
			      struct ktrigger_error *error);

/*
 * End its thread, cancel its triggers, release their work, wait for that, and
 * free it; or do nothing with NULL. Destroy its scopes and notifiers first. Not
 * for a callback, nor while a thread of the caller's is using the scheduler.
 */
void ktrigger_scheduler_destroy(struct ktrigger_scheduler *scheduler);

/* The engine in use, and why, in words that last as long as the scheduler. */
enum ktrigger_engine
ktrigger_scheduler_engine(const struct ktrigger_scheduler *scheduler);
const char *
ktrigger_scheduler_engine_reason(const struct ktrigger_scheduler *scheduler);

/*
 * There are three ways to drive a scheduler, one at a time (else -EALREADY).
 *
 * In an event loop: poll the descriptor for POLLIN, by level or by edge, and
 * then dispatch. That runs a bounded number of due actions, never waits for a
 * firing, and returns how many triggers fired, which may be none.
 */
int ktrigger_scheduler_fd(const struct ktrigger_scheduler *scheduler);
int ktrigger_scheduler_dispatch(struct ktrigger_scheduler *scheduler);

/* With no loop: dispatch until told to quit, or no trigger or work is left. */
int ktrigger_scheduler_run(struct ktrigger_scheduler *scheduler);

/* On a thread of its own, with signals blocked, until told to quit. */
int ktrigger_scheduler_start(struct ktrigger_scheduler *scheduler);

/*
 * Make the current or else the next run, or the thread, end after the action in
 * progress. Triggers stay. It does not wait, and is safe in a signal handler.
 */
void ktrigger_scheduler_quit(struct ktrigger_scheduler *scheduler);

/*
 * Add a trigger. Its id, never zero, is stored before the action can run; @id
 * may be NULL. The id goes stale when the trigger's last action has ended, and
 * never names another trigger. Fails as an add or a cron expression can, or with:
 *   -EINVAL     fields that contradict each other, or no action
 *   -ERANGE     the schedule has no first time, or one past the clock's end
 *   -ESHUTDOWN  the scope is stopped
 */
int ktrigger_schedule(struct ktrigger_scheduler *scheduler,
		      const struct ktrigger_schedule *schedule,
		      const struct ktrigger_action *action, uint64_t *id,
		      struct ktrigger_error *error);

/*
 * Give a trigger another schedule. A firing of the old one that has not begun
 * is dropped. A failure, such as -ENOENT for a stale id, changes nothing.
 */
int ktrigger_reschedule(struct ktrigger_scheduler *scheduler, uint64_t id,
			const struct ktrigger_schedule *schedule,
			struct ktrigger_error *error);

/*
 * Cancel a trigger, or fail with -ENOENT. Either way its action will not begin
 * again, even if it is due. If another thread is dispatching one of its
 * callbacks this waits for it, so hold no lock that they take. Its work in a
 * pool is released, but not waited for.
 */
int ktrigger_unschedule(struct ktrigger_scheduler *scheduler, uint64_t id);

/*
 * When a trigger next fires, on the clock that its schedule is using; zero if
 * that is not settled until its action ends. Fails with -ENOENT.
 */
int ktrigger_next_due(struct ktrigger_scheduler *scheduler, uint64_t id,
		      uint64_t *due);

/*
 * For timeouts by the million: a one-shot trigger that takes no allocation and
 * seldom a system call. @deadline is on CLOCK_BOOTTIME: add a delay to
 * ktrigger_boottime(), which a busy loop need read only once a turn.
 */
int ktrigger_call_at(struct ktrigger_scheduler *scheduler, uint64_t deadline,
		     ktrigger_action_fn *run, void *data, uint64_t *id);

/*
 * As cheaply, move the next firing of any trigger to @deadline, on
 * CLOCK_BOOTTIME. Its schedule goes on from there; a one-shot's action may call
 * this to fire again. Fails with -ENOENT, or -EINVAL on a wall-clock schedule.
 */
int ktrigger_move_to(struct ktrigger_scheduler *scheduler, uint64_t id,
		     uint64_t deadline);

#ifdef __cplusplus
}
#endif

#endif /* KTRIGGER_SCHEDULER_H */
