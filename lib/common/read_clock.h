/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Any clock, in nanoseconds. */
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

#endif /* KT_READ_CLOCK_H */
