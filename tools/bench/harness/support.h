/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Time, memory, random numbers and failure, for subjects and workloads. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <err.h>
#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/param.h>
#include <time.h>

#define MICROSECOND 1000ULL
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)
#define HOUR (3600 * SECOND)

/* Exit if a call that sets errno failed; otherwise pass its result on. */
static inline long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

/* The same for a call that returns a negative errno. */
static inline long must_code(long result, const char *what)
{
	if (result < 0)
		errno = -result;
	return must(result, what);
}

static inline FILE *must_open(const char *path, const char *mode)
{
	FILE *file = fopen(path, mode);

	if (!file)
		err(1, "%s", path);
	return file;
}

static inline struct timespec to_timespec(uint64_t time)
{
	return (struct timespec){ time / SECOND, time % SECOND };
}

uint64_t read_clock(clockid_t clock);
void sleep_until(uint64_t time);

static inline uint64_t now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

/* Zeroed memory for a subject, which pays for each page as it touches it. */
void *subject_memory(size_t size);
/* Zeroed memory for the harness, faulted in so that no subject pays for it. */
void *harness_memory(size_t size);
/* Zeroed memory that a trial's process can leave its results in. */
void *shared_memory(size_t size);

void random_seed(uint64_t seed);
uint64_t random_below(uint64_t limit);
/* A delay of 1 to 24 hours. */
uint64_t random_far(void);
/* @count deadlines in the @width nanoseconds after @start. */
uint64_t *random_deadlines(size_t count, uint64_t start, uint64_t width);
uint64_t *far_deadlines(size_t count);
/* The numbers from @first on, in order. */
uint32_t *sequence(uint32_t first, size_t count);
uint32_t *shuffle(uint32_t *numbers, size_t count);

void sort_times(uint64_t *times, size_t count);

#endif /* BENCH_SUPPORT_H */
