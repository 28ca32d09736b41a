/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The log of firings: cheap to write while timed, and checked afterwards. */
#ifndef BENCH_DELIVERY_H
#define BENCH_DELIVERY_H

#include "../subjects/subject.h"

struct delivery_cursor {
	uint32_t *next;
	uint32_t *stamp_at;
	uint32_t *end;
};

extern struct delivery_cursor delivery_cursor;

void delivery_stamp(void);

/* What every subject does with a firing, and all that it does. */
static inline void delivered(uint32_t timer)
{
	*delivery_cursor.next++ = timer;
	if (delivery_cursor.next == delivery_cursor.stamp_at)
		delivery_stamp();
}

static inline bool delivery_complete(void)
{
	return delivery_cursor.next == delivery_cursor.end;
}

/*
 * Start a log for @firings. The clock is read at the first, the last and every
 * @stride between, since reading it costs as much as a cheap subject's firing.
 */
void delivery_expect(size_t firings, size_t stride);

size_t delivery_count(void);

/* Turn the subject's loop until every expected firing has come. */
void delivery_await(const struct subject *subject, void *self);

/*
 * Exit unless each of @timers fired @times, none before its time in @due and
 * the periods after it, or never if that is zero.
 */
void delivery_check(const uint64_t *due, size_t timers, unsigned int times,
		    uint64_t period);

/* How late the firing at @position was; exact where the clock was read. */
uint64_t delivery_lateness(const uint64_t *due, size_t position);

/* When the first firing came. */
uint64_t delivery_first(void);

#endif /* BENCH_DELIVERY_H */
