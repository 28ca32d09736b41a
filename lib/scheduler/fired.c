// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Any number of firings in a row are one span. Times that were missed leave a
 * gap, and can still fire if the clock comes back to them: a jump to 2099 that
 * is corrected silences nothing. When the spans run out the narrowest gap is
 * given up, so a firing is never forgotten.
 */
#include <string.h>

#include "fired.h"

static unsigned int spans_up_to(const struct kt_fired *fired, uint64_t time)
{
	unsigned int count = fired->count;

	while (count && fired->spans[count - 1].first > time)
		count--;
	return count;
}

static void close_narrowest_gap(struct kt_fired *fired)
{
	struct kt_span *end = fired->spans + --fired->count;
	struct kt_span *best = fired->spans;

	for (struct kt_span *span = best; span < end; span++)
		if (span[1].first - span->last < best[1].first - best->last)
			best = span;
	best[1].first = best->first;
	memmove(best, best + 1, (end - best) * sizeof(*best));
}

void kt_fired_add(struct kt_fired *fired, uint64_t time)
{
	unsigned int before = spans_up_to(fired, time);
	struct kt_span *span = &fired->spans[before];

	fired->latest = time;
	if (time == fired->follower) {
		span[-1].last = time;
		return;
	}
	memmove(span + 1, span, (fired->count - before) * sizeof(*span));
	*span = (struct kt_span){ time, time };
	if (++fired->count == KT_FIRED_SPANS)
		close_narrowest_gap(fired);
}

uint64_t kt_fired_through(const struct kt_fired *fired, uint64_t time)
{
	unsigned int before = spans_up_to(fired, time);
	uint64_t last = before ? fired->spans[before - 1].last : 0;

	return time <= last ? last : 0;
}
