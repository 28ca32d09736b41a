// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Times as RFC 3339. A stream of firings formats one for each, which
 * gmtime_r() and printf() would make the larger part of its cost.
 */
#include <ktrigger/calendar.h>
#include <stdlib.h>

#include "civil.h"

/* Two digits, and then @next unless it is zero. */
static inline char *put_pair(char *at, unsigned int value, char next)
{
	*at++ = '0' + value / 10;
	*at++ = '0' + value % 10;
	if (next)
		*at++ = next;
	return at;
}

static char *put_date_and_time(char *at, int64_t seconds)
{
	struct kt_date date = kt_date_of(kt_day_of(seconds));
	unsigned int time = kt_time_of_day(seconds), year = date.year;

	at = put_pair(at, year / 100, 0);
	at = put_pair(at, year % 100, '-');
	at = put_pair(at, date.month, '-');
	at = put_pair(at, date.day, 'T');
	at = put_pair(at, time / KT_HOUR, ':');
	at = put_pair(at, time / 60 % 60, ':');
	return put_pair(at, time % 60, 0);
}

size_t ktrigger_time_format_ns(char text[KTRIGGER_TIME_SIZE], uint64_t ns)
{
	char *at = put_date_and_time(text, ns / KTRIGGER_SECOND);
	unsigned int fraction = ns % KTRIGGER_SECOND;

	*at++ = '.';
	*at++ = '0' + fraction / 100000000;
	at = put_pair(at, fraction / 1000000 % 100, 0);
	at = put_pair(at, fraction / 10000 % 100, 0);
	at = put_pair(at, fraction / 100 % 100, 0);
	at = put_pair(at, fraction % 100, 'Z');
	*at = '\0';
	return at - text;
}

static bool can_express(int64_t seconds, int32_t offset)
{
	return offset % 60 == 0 && abs(offset) < KT_DAY &&
	       seconds + offset >= KTRIGGER_SECONDS_MIN &&
	       seconds + offset <= KTRIGGER_SECONDS_MAX;
}

size_t ktrigger_time_format(char text[KTRIGGER_TIME_SIZE], int64_t seconds,
			    const struct ktrigger_zone *zone)
{
	struct ktrigger_offset offset;
	char *at;

	seconds = kt_clamp(seconds, KTRIGGER_SECONDS_MIN, KTRIGGER_SECONDS_MAX);
	if (zone)
		ktrigger_zone_offset(zone, seconds, &offset);

	if (zone && can_express(seconds, offset.seconds)) {
		unsigned int minutes = abs(offset.seconds) / 60;

		at = put_date_and_time(text, seconds + offset.seconds);
		*at++ = offset.seconds < 0 ? '-' : '+';
		at = put_pair(at, minutes / 60, ':');
		at = put_pair(at, minutes % 60, 0);
	} else {
		at = put_date_and_time(text, seconds);
		*at++ = 'Z';
	}
	*at = '\0';
	return at - text;
}
