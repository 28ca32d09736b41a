// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The wall clock. Its triggers are few and seldom move, so each call goes
 * straight to the engine, and a program with none pays nothing for it.
 */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/timerfd.h>

#include "arming.h"
#include "fail.h"
#include "plan.h"
#include "slots.h"

/* A timer that never expires, and is cancelled each time the clock is set. */
static int watch_steps(struct ktrigger_scheduler *s)
{
	const struct itimerspec never = { .it_value.tv_sec = LONG_MAX };
	int fd, ret;

	fd = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);
	if (fd < 0)
		return -errno;
	if (timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
			    &never, NULL))
		ret = -errno;
	else
		ret = kt_scheduler_watch(s, fd, KT_READY_STEP);
	if (ret)
		close(fd);
	else
		s->step_fd = fd;
	return ret;
}

int kt_wall_open(struct ktrigger_scheduler *s, struct ktrigger_error *error)
{
	const struct ktrigger_config config = {
		.clock = CLOCK_REALTIME,
		.slack = s->config.slack,
	};
	enum ktrigger_engine engine = ktrigger_engine(s->boot);
	struct ktrigger *wall;
	int ret;

	if (s->wall)
		return 0;
	/* By now the program may have given up the right to open the device. */
	if (engine == KTRIGGER_ENGINE_KERNEL)
		engine = s->config.engine;
	ret = ktrigger_create(&wall, &config, engine, error);
	if (ret)
		return ret;
	ret = kt_scheduler_watch(s, ktrigger_fd(wall), KT_READY_WALL);
	if (!ret)
		ret = watch_steps(s);
	if (ret) {
		ktrigger_close(wall);
		return kt_fail(error, ret, "cannot watch the wall clock: %s",
			       strerrordesc_np(-ret));
	}
	s->wall = wall;
	return 0;
}

int kt_wall_join(struct kt_plan *plan, struct ktrigger_error *error)
{
	struct ktrigger_scheduler *s = plan->scheduler;
	const struct ktrigger_add add = {
		.cookie = plan->id & KT_SLOT_INDEX,
		.flags = KTRIGGER_IDLE | KTRIGGER_KEEP,
	};
	int ret;

	if (plan->wall_trigger)
		return 0;
	ret = ktrigger_add(s->wall, &add, 1, &plan->wall_trigger, NULL);
	if (ret)
		return kt_fail(error, ret, "%s", ktrigger_strerror(ret));
	LIST_INSERT_HEAD(&s->wall_plans, plan, in_wall_plans);
	return 0;
}

void kt_wall_leave(struct kt_plan *plan)
{
	struct ktrigger_scheduler *s = plan->scheduler;

	if (!plan->wall_trigger)
		return;
	LIST_REMOVE(plan, in_wall_plans);
	kt_arming_note(s,
		       ktrigger_cancel(s->wall, &plan->wall_trigger, 1, NULL));
}

void kt_wall_move(struct kt_plan *plan, uint64_t due, uint32_t flags)
{
	struct ktrigger_scheduler *s = plan->scheduler;
	const struct ktrigger_move move = {
		.id = plan->wall_trigger,
		.deadline = due,
		.flags = flags,
	};

	kt_arming_note(s, ktrigger_move(s->wall, &move, 1, NULL));
}

/* A calendar may have times between the new now and what it is armed for. */
static void replan(struct kt_plan *plan)
{
	struct ktrigger_scheduler *s = plan->scheduler;
	struct kt_timing *timing = plan->timing;
	uint64_t now = ktrigger_realtime();
	uint64_t edits = plan->edits;
	struct kt_visit visit;
	uint64_t next;

	if (!kt_is_calendar(&timing->schedule) || plan->due <= now)
		return;

	plan->references++;
	timing->references++;
	s->running = plan->id;
	kt_scope_enter(plan->action.scope, &visit);
	next = kt_timing_after_step(timing, now);
	kt_scope_leave(plan->action.scope, &visit);
	if (plan->edits == edits && next && next < plan->due)
		kt_plan_arm(plan, next, true);
	kt_timing_put(timing);
	kt_plan_put(plan);
	s->running = 0;
	kt_lock_announce(&s->lock);
}

void kt_wall_handle_step(struct ktrigger_scheduler *s)
{
	LIST_HEAD(, kt_plan) stale = LIST_HEAD_INITIALIZER(stale);
	struct kt_plan *plan;
	uint64_t ticks;

	/* Reading also sets the timer to report the next step. */
	if (read(s->step_fd, &ticks, sizeof(ticks)) >= 0 || errno != ECANCELED)
		return;

	/* Callbacks may cancel any plan, so take them off a list one by one. */
	while ((plan = LIST_FIRST(&s->wall_plans))) {
		LIST_REMOVE(plan, in_wall_plans);
		LIST_INSERT_HEAD(&stale, plan, in_wall_plans);
	}
	while ((plan = LIST_FIRST(&stale))) {
		LIST_REMOVE(plan, in_wall_plans);
		LIST_INSERT_HEAD(&s->wall_plans, plan, in_wall_plans);
		replan(plan);
	}

	if (s->config.clock_stepped) {
		kt_unlock(&s->lock);
		s->config.clock_stepped(s->config.data);
		kt_lock(&s->lock);
	}
}
