// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Between UTC and a zone's local time. */
#include <errno.h>

#include "zone.h"

/* Searches look a few days beyond the years 1 to 9999. */
static int64_t within_calendar(int64_t utc)
{
	return kt_clamp(utc, KTRIGGER_SECONDS_MIN - 30 * KT_DAY,
			KTRIGGER_SECONDS_MAX + 30 * KT_DAY);
}

static size_t transitions_up_to(const struct ktrigger_zone *zone, int64_t utc)
{
	size_t low = 0, high = zone->transition_count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (zone->transitions[middle] <= utc)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int64_t kt_zone_settled(const struct ktrigger_zone *zone)
{
	size_t count = zone->transition_count;

	return count ? zone->transitions[count - 1] : INT64_MIN;
}

void ktrigger_zone_offset(const struct ktrigger_zone *zone, int64_t utc,
			  struct ktrigger_offset *offset)
{
	int64_t settled = kt_zone_settled(zone);
	const struct kt_zone_type *type;
	size_t passed;

	utc = within_calendar(utc);
	if (utc >= settled && zone->rule.text[0]) {
		kt_rule_offset(&zone->rule, utc, offset);
		if (offset->start < settled)
			offset->start = settled;
		return;
	}

	passed = transitions_up_to(zone, utc);
	type = &zone->types[passed ? zone->transition_types[passed - 1] : 0];
	offset->start = passed ? zone->transitions[passed - 1] : INT64_MIN;
	offset->end = utc < settled ? zone->transitions[passed] : INT64_MAX;
	offset->abbreviation = type->abbreviation;
	offset->seconds = type->offset;
	offset->daylight = type->daylight;
}

void ktrigger_zone_to_local(const struct ktrigger_zone *zone, int64_t utc,
			    struct tm *local)
{
	struct ktrigger_offset offset;
	int64_t seconds, days;
	struct kt_date date;
	unsigned int time;

	ktrigger_zone_offset(zone, utc, &offset);
	seconds = within_calendar(utc) + offset.seconds;
	days = kt_day_of(seconds);
	date = kt_date_of(days);
	time = kt_time_of_day(seconds);
	*local = (struct tm){
		.tm_year = date.year - 1900,
		.tm_mon = date.month - 1,
		.tm_mday = date.day,
		.tm_hour = time / KT_HOUR,
		.tm_min = time / 60 % 60,
		.tm_sec = time % 60,
		.tm_wday = kt_weekday(days),
		.tm_yday = days - kt_days(date.year, 1, 1),
		.tm_isdst = offset.daylight,
		.tm_gmtoff = offset.seconds,
		.tm_zone = offset.abbreviation,
	};
}

int kt_zone_resolve(const struct ktrigger_zone *zone, int64_t local,
		    int64_t passes[2])
{
	struct ktrigger_offset offset = { .end = local - KT_OFFSET_BOUND };
	int64_t gap_end = INT64_MAX;
	int count = 0;

	do {
		int64_t utc;

		ktrigger_zone_offset(zone, offset.end, &offset);
		utc = local - offset.seconds;
		if (utc >= offset.start && utc < offset.end) {
			if (!count)
				passes[0] = utc;
			passes[1] = utc;
			count = count ? 2 : 1;
		} else if (utc < offset.start && offset.start < gap_end) {
			gap_end = offset.start;
		}
	} while (offset.end < local + KT_OFFSET_BOUND);

	if (!count) {
		passes[0] = gap_end;
		passes[1] = gap_end;
	}
	return count;
}

int ktrigger_zone_to_utc(const struct ktrigger_zone *zone,
			 const struct tm *local, int64_t *utc)
{
	struct kt_date date = {
		.year = kt_clamp(local->tm_year + INT64_C(1900), 0, 10000),
		.month = local->tm_mon + 1U,
		.day = local->tm_mday,
	};
	unsigned int hour = local->tm_hour, minute = local->tm_min;
	unsigned int second = local->tm_sec;
	int64_t seconds, passes[2];
	int count;

	if (!kt_date_valid(date) || hour > 23 || minute > 59 || second > 59)
		return -EINVAL;

	seconds = kt_days(date.year, date.month, date.day) * KT_DAY +
		  (hour * KT_HOUR + minute * 60 + second);
	count = kt_zone_resolve(zone, seconds, passes);
	*utc = passes[0];
	return count;
}
