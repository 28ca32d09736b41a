// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Time, memory and random numbers, for subjects and workloads. */
#include "support.h"

#include <stdlib.h>
#include <sys/mman.h>

static uint64_t random_state;

uint64_t read_clock(clockid_t clock)
{
	struct timespec time;

	must(clock_gettime(clock, &time), "clock_gettime");
	return time.tv_sec * SECOND + time.tv_nsec;
}

void sleep_until(uint64_t time)
{
	struct timespec until = to_timespec(time);

	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) ==
	       EINTR)
		;
}

static void *anonymous(size_t size, int flags)
{
	void *memory = mmap(NULL, MAX(size, 1), PROT_READ | PROT_WRITE,
			    MAP_ANONYMOUS | flags, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "cannot map %zu bytes", size);
	return memory;
}

void *subject_memory(size_t size)
{
	return anonymous(size, MAP_PRIVATE);
}

void *harness_memory(size_t size)
{
	void *memory = anonymous(size, MAP_PRIVATE);

	/* A huge page could span this and a subject's memory beside it. */
	madvise(memory, size, MADV_NOHUGEPAGE);
	must(madvise(memory, size, MADV_POPULATE_WRITE), "madvise");
	return memory;
}

void *shared_memory(size_t size)
{
	return anonymous(size, MAP_SHARED | MAP_POPULATE);
}

void random_seed(uint64_t seed)
{
	random_state = seed;
}

/* SplitMix64: random() has too few bits, and is slow in an emulator. */
uint64_t random_below(uint64_t limit)
{
	uint64_t bits = random_state += 0x9e3779b97f4a7c15;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return (bits ^ bits >> 31) % limit;
}

uint64_t random_far(void)
{
	return HOUR + random_below(23 * HOUR);
}

uint64_t *random_deadlines(size_t count, uint64_t start, uint64_t width)
{
	uint64_t *deadlines = harness_memory(count * sizeof(*deadlines));

	for (size_t i = 0; i < count; i++)
		deadlines[i] = start + random_below(width);
	return deadlines;
}

uint64_t *far_deadlines(size_t count)
{
	return random_deadlines(count, now() + HOUR, 23 * HOUR);
}

uint32_t *sequence(uint32_t first, size_t count)
{
	uint32_t *numbers = harness_memory(count * sizeof(*numbers));

	for (size_t i = 0; i < count; i++)
		numbers[i] = first + i;
	return numbers;
}

uint32_t *shuffle(uint32_t *numbers, size_t count)
{
	for (size_t left = count; left > 1; left--) {
		size_t pick = random_below(left);
		uint32_t picked = numbers[pick];

		numbers[pick] = numbers[left - 1];
		numbers[left - 1] = picked;
	}
	return numbers;
}

static int compare_times(const void *a, const void *b)
{
	const uint64_t *left = a, *right = b;

	return (*left > *right) - (*left < *right);
}

void sort_times(uint64_t *times, size_t count)
{
	qsort(times, count, sizeof(*times), compare_times);
}
