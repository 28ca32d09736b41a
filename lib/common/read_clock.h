/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Any clock, in nanoseconds, and how it stands to the wall clock. */
#ifndef KT_READ_CLOCK_H
#define KT_READ_CLOCK_H

#include <ktrigger/clock.h>
#include <time.h>

static inline uint64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * KTRIGGER_SECOND + now.tv_nsec;
}

static inline struct timespec timespec_of(uint64_t ns)
{
	return (struct timespec){ .tv_sec = (time_t)(ns / KTRIGGER_SECOND),
				  .tv_nsec = (long)(ns % KTRIGGER_SECOND) };
}

/*
 * How far @clock is ahead of the wall clock. The time between two readings adds
 * to that, and can be seconds on a busy machine, so take the least of several.
 */
static inline int64_t read_clock_offset(clockid_t clock)
{
	int64_t least = INT64_MAX;

	for (int i = 0; i < 4; i++) {
		uint64_t wall = read_clock(CLOCK_REALTIME);
		int64_t offset = read_clock(clock) - wall;

		if (offset < least)
			least = offset;
	}
	return least;
}

#endif /* KT_READ_CLOCK_H */
