// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The next firing of a cron expression. Matching knows local time only. The
 * search tries it in each stretch of constant offset in turn, and applies the
 * daylight-saving rules of Debian's cron where two stretches meet.
 */
#include <errno.h>

#include "cron.h"

/* Debian's cron takes a jump this long for a correction of the clock. */
#define LONG_GAP (3 * KT_HOUR)
/* No change of offset is this large. */
#define SHIFT_BOUND (2 * KT_OFFSET_BOUND)
#define NO_BIT 64

/* The lowest bit of @set that is at least @from, which is under 64. */
static unsigned int next_bit(uint64_t set, unsigned int from)
{
	set >>= from;
	return set ? from + __builtin_ctzll(set) : NO_BIT;
}

/* The first second of a day, from @time on, that matches; or -1. */
static int match_time(const struct ktrigger_cron *cron, unsigned int time)
{
	unsigned int hour = time / KT_HOUR, minute = time / 60 % 60;
	unsigned int first_second = next_bit(cron->seconds, 0);

	if (cron->hours >> hour & 1) {
		unsigned int second = next_bit(cron->seconds, time % 60);

		if (cron->minutes >> minute & 1 && second != NO_BIT)
			return hour * KT_HOUR + minute * 60 + second;
		minute = next_bit(cron->minutes, minute + 1);
		if (minute != NO_BIT)
			return hour * KT_HOUR + minute * 60 + first_second;
	}
	hour = next_bit(cron->hours, hour + 1);
	if (hour == NO_BIT)
		return -1;
	return hour * KT_HOUR + next_bit(cron->minutes, 0) * 60 + first_second;
}

/* The first day from @from on that matches; or any day after @limit. */
static int64_t match_day(const struct ktrigger_cron *cron, int64_t from,
			 int64_t limit)
{
	struct kt_date date = kt_date_of(from);

	for (;; date.month++, date.day = 1) {
		unsigned int month = next_bit(cron->months, date.month);
		unsigned int extra, day;
		int64_t first;

		if (month != date.month)
			date.day = 1;
		if (month == NO_BIT) {
			month = next_bit(cron->months, 1);
			date.year++;
		}
		date.month = month;
		first = kt_days(date.year, month, 1);
		if (first > limit)
			return first;

		extra = kt_month_length(date.year, month) - KT_SHORTEST_MONTH;
		day = next_bit(cron->days[extra][kt_weekday(first)], date.day);
		if (day != NO_BIT)
			return first + day - 1;
	}
}

int64_t kt_cron_match(const struct ktrigger_cron *cron, int64_t from,
		      int64_t limit)
{
	int time = match_time(cron, kt_time_of_day(from));
	int64_t today = kt_day_of(from), day, match;

	day = match_day(cron, today + (time < 0), kt_day_of(limit));
	if (day != today)
		time = match_time(cron, 0);
	match = day * KT_DAY + time;
	return match <= limit ? match : INT64_MAX;
}

enum kt_gap kt_cron_gap(const struct ktrigger_cron *cron,
			const struct ktrigger_offset *offset)
{
	struct ktrigger_offset before;
	int32_t length;

	ktrigger_zone_offset(cron->zone, offset->start - 1, &before);
	length = offset->seconds - before.seconds;
	if (length <= 0 ||
	    kt_cron_match(cron, offset->start + before.seconds,
			  offset->start + offset->seconds - 1) == INT64_MAX)
		return KT_GAP_NONE;
	return cron->fixed && length < LONG_GAP ? KT_GAP_MADE_UP :
						  KT_GAP_SKIPPED;
}

/* The earliest local time, from @utc on, that the clocks have not shown yet. */
static int64_t first_unseen(const struct ktrigger_zone *zone, int64_t utc,
			    struct ktrigger_offset offset)
{
	int64_t local = utc + offset.seconds;

	while (offset.start > utc - SHIFT_BOUND) {
		int64_t change = offset.start;

		ktrigger_zone_offset(zone, change - 1, &offset);
		if (local < change + offset.seconds)
			local = change + offset.seconds;
	}
	return local;
}

/* What has not fired within a whole cycle of the calendar never will. */
static int64_t horizon(const struct ktrigger_zone *zone, int64_t utc)
{
	int64_t start = kt_clamp(kt_zone_settled(zone), utc, INT64_MAX / 2);

	return kt_clamp(start + (KT_CYCLE_DAYS + INT64_C(7)) * KT_DAY,
			KTRIGGER_SECONDS_MIN, KTRIGGER_SECONDS_MAX);
}

int ktrigger_cron_next(const struct ktrigger_cron *cron, int64_t after,
		       int64_t *next)
{
	int64_t utc = kt_clamp(after, KTRIGGER_SECONDS_MIN - 1,
			       KTRIGGER_SECONDS_MAX) +
		      1;
	int64_t limit = horizon(cron->zone, utc);

	while (utc <= limit) {
		struct ktrigger_offset offset;
		int64_t local, match;

		ktrigger_zone_offset(cron->zone, utc, &offset);
		if (utc == offset.start &&
		    kt_cron_gap(cron, &offset) == KT_GAP_MADE_UP) {
			*next = utc;
			return 0;
		}

		local = cron->fixed ? first_unseen(cron->zone, utc, offset) :
				      utc + offset.seconds;
		match = kt_cron_match(cron, local, limit + KT_OFFSET_BOUND);
		if (match != INT64_MAX && match - offset.seconds < offset.end) {
			if (match - offset.seconds > limit)
				break;
			*next = match - offset.seconds;
			return 0;
		}

		/*
		 * Leap to the match, unless the clocks change so soon that they
		 * could go back to times before @local, which were not tried.
		 */
		if (offset.end > utc + SHIFT_BOUND &&
		    offset.end < match - KT_OFFSET_BOUND)
			utc = match - KT_OFFSET_BOUND;
		else
			utc = offset.end;
	}
	return -ENODATA;
}
