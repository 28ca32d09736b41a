// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The ready-made schedules, and what a calendar does when its clock jumps. */
#include <errno.h>
#include <ktrigger/calendar.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "fail.h"
#include "read_clock.h"
#include "../texts.h"
#include "timing.h"

/* As in cron: a step of less than this is drift, and more is a correction. */
#define SMALL_STEP (3 * KTRIGGER_HOUR)

/* Counting takes a call each, and a jump of years must not stall the others. */
#define MOST_MISSED 100000

int kt_check_times(const struct ktrigger_schedule *schedule,
		   struct ktrigger_error *error)
{
	if (schedule->at && schedule->delay)
		return kt_fail(
			error, -EINVAL,
			"a schedule starts at a time or after a delay, not both");
	if ((schedule->at | schedule->delay | schedule->period |
	     schedule->rest) > INT64_MAX)
		return kt_fail(
			error, -ERANGE,
			"a time in the schedule is negative, or 2^63 nanoseconds or more");
	return 0;
}

static int check(const struct ktrigger_schedule *schedule,
		 struct ktrigger_error *error)
{
	int kinds = !!schedule->period + !!schedule->rest + !!schedule->cron +
		    !!schedule->interval + !!schedule->calendar;

	if (kinds > 1)
		return kt_fail(
			error, -EINVAL,
			"a schedule takes only one of period, rest, cron, interval and calendar");
	if (schedule->at && schedule->interval)
		return kt_fail(
			error, -EINVAL,
			"an interval callback cannot start at a wall-clock time; give a delay, or a calendar callback");
	if (schedule->zone && !schedule->cron)
		return kt_fail(error, -EINVAL,
			       "a zone needs a cron expression");
	return kt_check_times(schedule, error);
}

static int parse_cron(struct kt_timing *timing, struct ktrigger_error *error)
{
	struct ktrigger_zone *zone;
	int ret;

	ret = ktrigger_zone_open(&zone, timing->schedule.zone, error);
	if (ret)
		return ret;
	ret = ktrigger_cron_parse(&timing->cron, timing->schedule.cron, zone, 0,
				  error);
	ktrigger_zone_close(zone);
	return ret;
}

int kt_timing_create(struct kt_timing **result,
		     const struct ktrigger_schedule *schedule,
		     struct ktrigger_error *error)
{
	size_t record = kt_is_calendar(schedule) * sizeof(struct kt_fired);
	struct kt_timing *timing;
	char *room;
	int ret;

	ret = check(schedule, error);
	if (ret)
		return ret;

	timing = malloc(
		sizeof(*timing) + record + kt_text_size(schedule->name) +
		kt_text_size(schedule->cron) + kt_text_size(schedule->zone));
	if (!timing)
		return kt_fail(error, -ENOMEM, "out of memory");
	*timing = (struct kt_timing){
		.schedule = *schedule,
		.start = ktrigger_boottime() + schedule->delay,
		.references = 1,
	};
	room = (char *)memset(timing->fired, 0, record) + record;
	room = kt_text_keep(room, &timing->schedule.name);
	room = kt_text_keep(room, &timing->schedule.cron);
	kt_text_keep(room, &timing->schedule.zone);

	ret = schedule->cron ? parse_cron(timing, error) : 0;
	if (ret) {
		free(timing);
		return ret;
	}
	*result = timing;
	return 0;
}

void kt_timing_put(struct kt_timing *timing)
{
	if (!timing || --timing->references)
		return;
	ktrigger_cron_free(timing->cron);
	free(timing);
}

static uint64_t on_the_clock(uint64_t time)
{
	return time <= INT64_MAX ? time : 0;
}

static uint64_t ask_calendar(const struct kt_timing *timing, uint64_t after)
{
	const struct ktrigger_schedule *schedule = &timing->schedule;
	uint64_t next;
	int64_t second;

	if (schedule->period) {
		if (after < schedule->at)
			return schedule->at;
		next = after - (after - schedule->at) % schedule->period;
		return on_the_clock(next + schedule->period);
	}

	after = MAX(after, schedule->at);
	if (!on_the_clock(after + 1))
		return 0;
	if (schedule->calendar) {
		next = schedule->calendar(schedule->data, after);
		return next ? on_the_clock(MAX(next, after + 1)) : 0;
	}
	if (ktrigger_cron_next(timing->cron, after / KTRIGGER_SECOND,
			       &second) ||
	    (uint64_t)second > INT64_MAX / KTRIGGER_SECOND)
		return 0;
	return second * KTRIGGER_SECOND;
}

/* However far the clock went back, no firing is repeated. */
static uint64_t calendar_next(const struct kt_timing *timing, uint64_t after)
{
	uint64_t next;

	do {
		next = ask_calendar(timing, after);
		after = kt_fired_through(timing->fired, next);
	} while (after);
	return next;
}

uint64_t kt_timing_after_step(struct kt_timing *timing, uint64_t now)
{
	uint64_t last = timing->fired->latest;

	if (last > now && last - now < SMALL_STEP)
		now = last;
	else if (timing->start > ktrigger_boottime())
		now = timing->start - read_clock_offset(CLOCK_BOOTTIME);
	return calendar_next(timing, now);
}

uint64_t kt_timing_first(struct kt_timing *timing, uint64_t now)
{
	const struct ktrigger_schedule *schedule = &timing->schedule;

	if (schedule->cron || schedule->calendar)
		return calendar_next(timing, now + schedule->delay);
	if (schedule->at)
		return schedule->at;
	if (schedule->interval && on_the_clock(timing->start))
		return kt_timing_after_action(timing, timing->start);
	return on_the_clock(timing->start);
}

uint64_t kt_timing_advance(struct kt_timing *timing, uint64_t due,
			   uint64_t *missed)
{
	uint64_t now = MAX(ktrigger_realtime(), due);
	uint64_t next;

	kt_fired_add(timing->fired, due);
	next = calendar_next(timing, due);
	timing->fired->follower = next;

	if (timing->schedule.period) {
		*missed += (now - due) / timing->schedule.period;
	} else {
		for (int i = 0; i < MOST_MISSED && next && next <= now; i++) {
			next = calendar_next(timing, next);
			++*missed;
		}
	}
	return next && next <= now ? calendar_next(timing, now) : next;
}

uint64_t kt_timing_after_action(struct kt_timing *timing, uint64_t due)
{
	const struct ktrigger_schedule *schedule = &timing->schedule;

	if (schedule->interval)
		return on_the_clock(schedule->interval(schedule->data, due));
	if (schedule->rest)
		return on_the_clock(ktrigger_boottime() + schedule->rest);
	return 0;
}
