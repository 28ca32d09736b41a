// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each job's trigger, and jumps of the clock. */
#include <errno.h>
#include <ktrigger/calendar.h>
#include <ktrigger/handle.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "../log.h"
#include "../sources/terms.h"
#include "clock.h"
#include "ledger.h"
#include "slots.h"

/* A jump forward by less than this only makes slots late. */
#define SMALL_JUMP SECOND

/* How far apart in time the readings of the clocks may be taken. */
#define READING_ERROR (10 * MILLISECOND)

#define ASLEEP "the machine was asleep"

struct reading {
	uint64_t real;
	int64_t offset; /* changes with a step, and with sleep */
	int64_t asleep;
};

struct clock {
	struct daemon *daemon;
	struct ktrigger *schedule;
	sd_event_source *firings;
	sd_event_source *steps;
	struct reading last;
};

static struct reading read_clocks(void)
{
	struct reading reading;
	uint64_t before;

	do {
		before = read_clock(CLOCK_MONOTONIC);
		reading.real = read_clock(CLOCK_REALTIME);
		reading.offset = reading.real - before;
		reading.asleep = read_clock(CLOCK_BOOTTIME) - before;
	} while (read_clock(CLOCK_MONOTONIC) - before > READING_ERROR);
	return reading;
}

static void jump_forward(struct job *job, void *data)
{
	struct job_state *state = &job->now.state;

	if (terms_move_with_steps(job))
		return;
	job->gap = *(const struct gap *)data;

	/* A clock that started in 1970 has skipped no slot from before the job. */
	if (job->gap.stepped && job->def && job->def->when != JOB_WHEN_AT &&
	    state->accounted < state->origin && state->origin <= job->gap.end) {
		state->accounted = state->origin;
		job_reschedule(job);
	}
}

/* A job that moves with steps skips slots only by sleep. */
static void sleep_through(struct job *job, void *end)
{
	if (terms_move_with_steps(job))
		job->gap = (struct gap){ .end = *(const uint64_t *)end,
					 .why = ASLEEP };
}

/* The store knows which of the slots that come again have run already. */
static void jump_back(struct job *job, void *data)
{
	uint64_t now = *(const uint64_t *)data;

	job->gap.end = MIN(job->gap.end, now);
	if (job->def && job->now.state.accounted > now) {
		job->now.state.accounted = now;
		job_reschedule(job);
	}
}

uint64_t clock_check(struct clock *clock)
{
	struct reading now = read_clocks();
	int64_t jump = now.offset - clock->last.offset;
	int64_t asleep = now.asleep - clock->last.asleep, step = jump - asleep;
	bool slept = asleep > jump / 2;
	struct gap gap = {
		.end = now.real,
		.jump = jump,
		.why = slept ? ASLEEP : "the clock was set forward",
		.stepped = !slept,
	};
	char text[KTRIGGER_TIME_SIZE];

	clock->last = now;
	if (llabs(jump) <= (int64_t)(2 * READING_ERROR))
		return now.real;

	if (llabs(step) > (int64_t)(2 * READING_ERROR))
		jobs_each(clock->daemon, terms_follow_step, &step);
	if (asleep >= (int64_t)SMALL_JUMP)
		jobs_each(clock->daemon, sleep_through, &now.real);
	ktrigger_duration_format(text, llabs(jump) / MILLISECOND * MILLISECOND);
	if (jump < 0) {
		log_notice("the clock was set back (%s)", text);
		jobs_each(clock->daemon, jump_back, &now.real);
	} else if (jump >= (int64_t)SMALL_JUMP) {
		log_notice("%s (%s)", gap.why, text);
		jobs_each(clock->daemon, jump_forward, &gap);
	}
	return now.real;
}

void clock_collect(struct clock *clock)
{
	struct ktrigger_firing firings[256];
	ssize_t count;

	while ((count = ktrigger_read(clock->schedule, firings,
				      ARRAY_SIZE(firings))) > 0) {
		for (ssize_t i = 0; i < count; i++) {
			struct job *job = (void *)(uintptr_t)firings[i].cookie;

			job->armed = 0;
			ledger_add_job(job);
		}
	}
	if (count != -EAGAIN)
		die("cannot read the schedule: %s", ktrigger_strerror(count));
}

static int on_firing(sd_event_source *source, int fd, uint32_t events,
		     void *data)
{
	struct clock *clock = data;

	clock_collect(clock);
	ledger_catch_up(clock->daemon);
	return 0;
}

static void watch_for_steps(int fd)
{
	static const struct itimerspec never = {
		.it_value.tv_sec = INT64_MAX / SECOND,
	};

	if (timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
			    &never, NULL) &&
	    errno != ECANCELED)
		die("cannot watch the clock: %m");
}

static int on_step(sd_event_source *source, int fd, uint32_t events, void *data)
{
	watch_for_steps(fd);
	clock_check(data);
	return 0;
}

void clock_arm(struct job *job)
{
	struct ktrigger *schedule = job->daemon->clock->schedule;
	uint64_t deadline = job->now.next ? MIN(job->now.next + slot_delay(job),
						INT64_MAX) :
					    0;
	struct ktrigger_add add = { .cookie = (uintptr_t)job,
				    .deadline = deadline,
				    .flags = KTRIGGER_KEEP };
	struct ktrigger_move move = { .id = job->trigger,
				      .deadline = deadline,
				      .flags = deadline ? 0 : KTRIGGER_IDLE };
	int err;

	if (deadline == job->armed)
		return;
	err = job->trigger ?
		      ktrigger_move(schedule, &move, 1, NULL) :
		      ktrigger_add(schedule, &add, 1, &job->trigger, NULL);
	if (err)
		job_log(LOG_ERR, job, "it will not run until a reload: %s",
			ktrigger_strerror(err));
	else
		job->armed = deadline;
}

void clock_forget(struct job *job)
{
	if (job->trigger)
		ktrigger_cancel(job->daemon->clock->schedule, &job->trigger, 1,
				NULL);
}

struct clock *clock_new(struct daemon *daemon)
{
	static const struct ktrigger_config config = { .clock =
							       CLOCK_REALTIME };
	struct clock *clock = need(calloc(1, sizeof(*clock)));
	int steps = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
	struct ktrigger_error error;

	clock->daemon = daemon;
	if (ktrigger_create(&clock->schedule, &config, KTRIGGER_ENGINE_AUTO,
			    &error))
		die("%s", error.message);
	log_info("on the %s engine: %s",
		 ktrigger_engine(clock->schedule) == KTRIGGER_ENGINE_KERNEL ?
			 "kernel" :
			 "process",
		 ktrigger_engine_reason(clock->schedule));
	need_success(sd_event_add_io(daemon->loop, &clock->firings,
				     ktrigger_fd(clock->schedule), EPOLLIN,
				     on_firing, clock));

	watch_for_steps(steps);
	clock->steps = watch_fd(daemon->loop, steps, on_step, clock);
	clock->last = read_clocks();
	return clock;
}

void clock_free(struct clock *clock)
{
	sd_event_source_disable_unref(clock->steps);
	sd_event_source_disable_unref(clock->firings);
	ktrigger_close(clock->schedule);
	free(clock);
}
