/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A schedule's times. These calls may call its callback, so hold no lock. */
#ifndef KT_TIMING_H
#define KT_TIMING_H

#include <ktrigger/scheduler.h>

#include "fired.h"

struct kt_timing {
	struct ktrigger_schedule schedule; /* its texts follow @fired */
	struct ktrigger_cron *cron;
	uint64_t start; /* on boottime: when the delay ends */
	unsigned int references; /* guarded by the scheduler's lock */
	struct kt_fired fired[]; /* the dispatcher's; only a calendar has one */
};

/* What holds for a schedule's times wherever it runs, here or on a server. */
int kt_check_times(const struct ktrigger_schedule *schedule,
		   struct ktrigger_error *error);

/* Check and copy a schedule. */
int kt_timing_create(struct kt_timing **result,
		     const struct ktrigger_schedule *schedule,
		     struct ktrigger_error *error);

/* Drop a reference, or do nothing with NULL. */
void kt_timing_put(struct kt_timing *timing);

/* Does it recur on the wall clock? */
static inline bool kt_is_calendar(const struct ktrigger_schedule *schedule)
{
	return schedule->cron || schedule->calendar ||
	       (schedule->at && schedule->period);
}

static inline bool kt_timing_starts_on_wall(const struct kt_timing *timing)
{
	return timing->schedule.at || kt_is_calendar(&timing->schedule);
}

/* Each of these returns a time, or zero if there is none. */

/* The first, when the wall clock reads @now. */
uint64_t kt_timing_first(struct kt_timing *timing, uint64_t now);

/* A calendar's next after firing for @due, adding to @missed those passed. */
uint64_t kt_timing_advance(struct kt_timing *timing, uint64_t due,
			   uint64_t *missed);

/* A calendar's next once the wall clock has been set to @now. */
uint64_t kt_timing_after_step(struct kt_timing *timing, uint64_t now);

/* The next on boottime, now that the action for @due has ended. */
uint64_t kt_timing_after_action(struct kt_timing *timing, uint64_t due);

#endif /* KT_TIMING_H */
