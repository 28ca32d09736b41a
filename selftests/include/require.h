/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Times, and checks that work where the harness's do not: in helpers, threads
 * and child processes.
 */
#ifndef SELFTESTS_REQUIRE_H
#define SELFTESTS_REQUIRE_H

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/timex.h>
#include <time.h>
#include <unistd.h>

#define MS 1000000ULL
#define SECOND (1000 * MS)
#define HOUR (3600 * SECOND)
#define YEAR (8766 * HOUR)

/* Deadlines that are due, not due, and the last, on any clock. */
#define PAST 1ULL
#define FAR (200 * YEAR)
#define END_OF_TIME ((uint64_t)INT64_MAX)

/* How long to wait for what must happen, however loaded the host. */
#define PATIENCE (25 * SECOND)

#define POISON 0xa5

#define REQUIRE(condition)                                            \
	do {                                                          \
		if (!(condition)) {                                   \
			fprintf(stderr, "# %s:%d: failed: %s (%m)\n", \
				__FILE__, __LINE__, #condition);      \
			abort();                                      \
		}                                                     \
	} while (0)

#define WAIT_FOR(condition)                                                   \
	do {                                                                  \
		for (uint64_t start_ = now(CLOCK_MONOTONIC); !(condition);) { \
			REQUIRE(now(CLOCK_MONOTONIC) - start_ < PATIENCE);    \
			usleep(1000);                                         \
		}                                                             \
	} while (0)

static inline uint64_t now(clockid_t clock)
{
	struct timespec time;

	REQUIRE(!clock_gettime(clock, &time));
	return time.tv_sec * SECOND + time.tv_nsec;
}

/* The sum of this file's steps. */
static atomic_llong clock_stepped;

/*
 * Step the wall clock, which only a guest's tests may do. Reading it and then
 * setting it would lose the time in between.
 */
static inline void step_clock(int64_t by)
{
	const int64_t second = SECOND, rest = (by % second + second) % second;
	struct timex offset = { .modes = ADJ_SETOFFSET | ADJ_NANO,
				.time = { (by - rest) / second, rest } };

	REQUIRE(clock_adjtime(CLOCK_REALTIME, &offset) >= 0);
	clock_stepped += by;
}

static inline void restore_clock(void)
{
	if (clock_stepped)
		step_clock(-clock_stepped);
}

#endif /* SELFTESTS_REQUIRE_H */
