// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The log of firings: cheap to write while timed, and checked afterwards. */
#include "delivery.h"

#include <inttypes.h>

#include "support.h"

struct delivery_cursor delivery_cursor;

static struct {
	uint32_t *timers;
	uint64_t *stamps;
	uint64_t *next_stamp;
	size_t expected;
	size_t stride;
} book;

size_t delivery_count(void)
{
	return delivery_cursor.next - book.timers;
}

void delivery_stamp(void)
{
	size_t count = delivery_count();

	*book.next_stamp++ = now();
	if (count > book.expected)
		errx(1, "more than the %zu firings expected", book.expected);
	delivery_cursor.stamp_at += MAX(MIN(book.stride, book.expected - count),
					1);
}

void delivery_expect(size_t firings, size_t stride)
{
	book.timers = harness_memory((firings + 1) * sizeof(*book.timers));
	book.stamps = harness_memory((firings / stride + 3) * sizeof(uint64_t));
	book.next_stamp = book.stamps;
	book.expected = firings;
	book.stride = stride;
	delivery_cursor.next = book.timers;
	delivery_cursor.stamp_at = book.timers + 1;
	delivery_cursor.end = book.timers + firings;
}

void delivery_await(const struct subject *subject, void *self)
{
	while (!delivery_complete())
		subject->turn(self, true);
}

/* The first reading of the clock at or after a firing. */
static uint64_t seen_at(size_t position)
{
	return book.stamps[howmany(position, book.stride)];
}

void delivery_check(const uint64_t *due, size_t timers, unsigned int times,
		    uint64_t period)
{
	uint8_t *fired = harness_memory(timers);
	size_t count = delivery_count();

	for (size_t i = 0; i < count; i++) {
		uint32_t timer = book.timers[i];
		uint64_t deadline;

		if (timer >= timers || !due[timer])
			errx(1, "timer %u fired, and was not to", timer);
		if (fired[timer] == times)
			errx(1, "timer %u fired too often", timer);
		deadline = due[timer] + fired[timer]++ * period;
		if (seen_at(i) < deadline)
			errx(1, "timer %u fired %" PRIu64 " ns early", timer,
			     deadline - seen_at(i));
	}
	for (size_t timer = 0; timer < timers; timer++)
		if (due[timer] && fired[timer] != times)
			errx(1, "timer %zu lost a firing", timer);
}

uint64_t delivery_lateness(const uint64_t *due, size_t position)
{
	return seen_at(position) - due[book.timers[position]];
}

uint64_t delivery_first(void)
{
	return seen_at(0);
}
