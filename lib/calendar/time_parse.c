// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Times as programs write them and as people type them. */
#include <errno.h>

#include "fail.h"
#include "scan.h"
#include "zone.h"

/* What a time's text leaves to be worked out. */
enum form {
	FORM_UTC, /* nothing */
	FORM_LOCAL, /* the offset */
	FORM_DATE, /* when its day starts */
	FORM_NEXT, /* the day too; the seconds count from midnight */
};

struct reading {
	const char *text;
	struct ktrigger_error *error;
	enum form form;
	int weekday; /* for FORM_NEXT; -1 for any */
	int64_t seconds;
	uint64_t ns;
};

/* A time of day. */
struct clock {
	unsigned int hour;
	unsigned int minute;
	unsigned int second;
};

static int refuse(const struct reading *reading, int code, const char *cause)
{
	kt_fail(reading->error, code, "bad time \"%.64s\": %s", reading->text,
		cause);
	return code;
}

static int malformed(const struct reading *reading)
{
	return refuse(
		reading, -EINVAL,
		"expected one like 2027-03-14T09:00:00Z, @1805014800.5, 2027-03-14 09:00, 17:00 or fri 22:30");
}

static int beyond_calendar(const struct reading *reading)
{
	return refuse(reading, -ERANGE, "it lies outside the years 1 to 9999");
}

static inline bool scan_pair(const char **cursor, unsigned int *value)
{
	const char *at = *cursor;

	if (!kt_is_digit(at[0]) || !kt_is_digit(at[1]))
		return false;
	*value = (at[0] - '0') * 10 + (at[1] - '0');
	*cursor += 2;
	return true;
}

static inline bool scan_date(const char **cursor, struct kt_date *date)
{
	unsigned int century, year;
	const char *at = *cursor;

	if (!scan_pair(&at, &century) || !scan_pair(&at, &year) ||
	    !kt_scan_char(&at, '-') || !scan_pair(&at, &date->month) ||
	    !kt_scan_char(&at, '-') || !scan_pair(&at, &date->day))
		return false;
	date->year = century * 100 + year;
	*cursor = at;
	return true;
}

/* [h]h:mm[:ss[.fraction]] */
static inline __attribute__((always_inline)) bool
scan_clock(const char **cursor, struct clock *clock, uint64_t *ns)
{
	if (!scan_pair(cursor, &clock->hour)) {
		if (!kt_is_digit(**cursor))
			return false;
		clock->hour = *(*cursor)++ - '0';
	}
	if (!kt_scan_char(cursor, ':') || !scan_pair(cursor, &clock->minute))
		return false;
	if (!kt_scan_char(cursor, ':'))
		return true;
	if (!scan_pair(cursor, &clock->second))
		return false;
	/* date --iso-8601=ns writes a comma. */
	if (!kt_scan_char(cursor, '.') && !kt_scan_char(cursor, ','))
		return true;
	if (!kt_is_digit(**cursor))
		return false;
	kt_scan_fraction(cursor, KTRIGGER_SECOND, ns);
	return true;
}

/* Z, UTC, or a sign and hh[[:]mm] */
static inline bool scan_offset(const char **cursor, int *seconds)
{
	unsigned int hours, minutes = 0;
	int sign = **cursor == '-' ? -1 : 1;

	*seconds = 0;
	if (kt_scan_char(cursor, 'z') || kt_scan_word(cursor, "utc"))
		return true;
	if (!kt_scan_char(cursor, '+') && !kt_scan_char(cursor, '-'))
		return false;
	if (!scan_pair(cursor, &hours))
		return false;
	if ((kt_scan_char(cursor, ':') || kt_is_digit(**cursor)) &&
	    !scan_pair(cursor, &minutes))
		return false;
	*seconds = sign * (int)(hours * KT_HOUR + minutes * 60);
	return hours < 24 && minutes < 60;
}

static inline int add_clock(struct reading *reading, struct clock clock)
{
	reading->seconds += clock.hour * KT_HOUR + clock.minute * 60 +
			    clock.second;

	/* A leap second ends a UTC day, and counts as the next one's first. */
	if (clock.second == 60 && reading->form == FORM_UTC &&
	    !kt_time_of_day(reading->seconds))
		clock.second = 59;
	if (clock.hour > 23 || clock.minute > 59 || clock.second > 59)
		return refuse(reading, -EINVAL,
			      "a day runs from 00:00:00 to 23:59:59");
	return 0;
}

static int read_epoch(struct reading *reading, const char *at)
{
	bool negative = kt_scan_char(&at, '-');
	uint64_t seconds;

	if (!kt_scan_number(&at, &seconds))
		return malformed(reading);
	if (kt_scan_char(&at, '.')) {
		const char *decimals = at;

		kt_scan_fraction(&at, KTRIGGER_SECOND, &reading->ns);
		if (at == decimals || at - decimals > 9)
			return refuse(reading, -EINVAL,
				      "expected one to nine decimals");
	}
	if (!kt_only_blanks(at))
		return malformed(reading);
	if (seconds > KTRIGGER_SECONDS_MAX)
		return refuse(
			reading, -ERANGE,
			"it lies outside the years 1 to 9999; @ takes seconds");

	reading->seconds = negative ? -(int64_t)seconds : (int64_t)seconds;
	if (negative && reading->ns) {
		reading->seconds--;
		reading->ns = KTRIGGER_SECOND - reading->ns;
	}
	return 0;
}

/* What follows a date. */
static int read_dated(struct reading *reading, struct kt_date date,
		      const char *at)
{
	struct clock clock = {};
	int offset;

	if (!kt_date_valid(date))
		return refuse(reading, -EINVAL, "there is no such date");
	reading->seconds = kt_days(date.year, date.month, date.day) * KT_DAY;

	if (!kt_scan_char(&at, 't')) {
		if (*at && !kt_is_blank(*at))
			return malformed(reading);
		kt_skip_blanks(&at);
		if (!*at) {
			reading->form = FORM_DATE;
			return 0;
		}
	}
	if (!scan_clock(&at, &clock, &reading->ns))
		return malformed(reading);

	kt_skip_blanks(&at);
	if (!*at)
		reading->form = FORM_LOCAL;
	else if (scan_offset(&at, &offset) && kt_only_blanks(at))
		reading->seconds -= offset;
	else
		return malformed(reading);
	return add_clock(reading, clock);
}

static int read_undated(struct reading *reading, const char *at)
{
	struct clock clock = {};

	reading->form = FORM_NEXT;
	reading->weekday = kt_scan_name(&at, kt_weekday_names);
	kt_skip_blanks(&at);
	if (!scan_clock(&at, &clock, &reading->ns) || !kt_only_blanks(at))
		return malformed(reading);
	return add_clock(reading, clock);
}

/* The first such time later than @now. If it is skipped, the end of the gap. */
static int64_t find_next(const struct reading *reading,
			 const struct ktrigger_zone *zone, uint64_t now)
{
	int64_t seconds = now / KTRIGGER_SECOND, passes[2];
	int64_t earliest = seconds;

	if (reading->ns <= now % KTRIGGER_SECOND)
		earliest++;

	for (int64_t day = kt_day_of(seconds - KT_OFFSET_BOUND) - 1;; day++) {
		if (reading->weekday >= 0 &&
		    reading->weekday != (int)kt_weekday(day))
			continue;
		kt_zone_resolve(zone, day * KT_DAY + reading->seconds, passes);
		if (passes[1] >= earliest)
			return passes[passes[0] < earliest];
	}
}

static int resolve(struct reading *reading, const struct ktrigger_zone *zone,
		   uint64_t now)
{
	int64_t passes[2];

	if (reading->form == FORM_NEXT) {
		reading->seconds = find_next(reading, zone, now);
		return 0;
	}
	if (!kt_zone_resolve(zone, reading->seconds, passes) &&
	    reading->form == FORM_LOCAL) {
		char end[KTRIGGER_TIME_SIZE];

		ktrigger_time_format(end, passes[0], zone);
		return kt_fail(
			reading->error, -EINVAL,
			"bad time \"%.64s\": it does not exist in %s, where the clocks go forward over it to %s",
			reading->text, zone->name, end);
	}
	reading->seconds = passes[0];
	return 0;
}

static int read_time(struct reading *reading, const struct ktrigger_zone *zone,
		     uint64_t now)
{
	struct ktrigger_zone *system = NULL;
	const char *at = reading->text;
	struct kt_date date;
	int ret;

	kt_skip_blanks(&at);
	if (kt_scan_char(&at, '@'))
		ret = read_epoch(reading, at);
	else if (scan_date(&at, &date))
		ret = read_dated(reading, date, at);
	else
		ret = read_undated(reading, at);
	if (ret || reading->form == FORM_UTC)
		return ret;

	if (!zone)
		ret = ktrigger_zone_open(&system, NULL, reading->error);
	if (!ret)
		ret = resolve(reading, zone ?: system, now);
	ktrigger_zone_close(system);
	return ret;
}

int ktrigger_time_parse(const char *text, const struct ktrigger_zone *zone,
			uint64_t now, uint64_t *ns,
			struct ktrigger_error *error)
{
	struct reading reading = { .text = text, .error = error };
	int ret = read_time(&reading, zone, now);
	int64_t total;

	if (ret)
		return ret;
	if (reading.seconds < 0)
		return refuse(&reading, -ERANGE,
			      "it lies before 1970, when the clock starts");
	if (__builtin_mul_overflow(reading.seconds, KTRIGGER_SECOND, &total) ||
	    __builtin_add_overflow(total, reading.ns, &total))
		return refuse(&reading, -ERANGE,
			      "it lies after 2262-04-11, when the clock ends");
	*ns = total;
	return 0;
}

int ktrigger_time_parse_seconds(const char *text,
				const struct ktrigger_zone *zone, uint64_t now,
				int64_t *seconds, struct ktrigger_error *error)
{
	struct reading reading = { .text = text, .error = error };
	int ret = read_time(&reading, zone, now);

	if (ret)
		return ret;
	if (reading.seconds < KTRIGGER_SECONDS_MIN ||
	    reading.seconds > KTRIGGER_SECONDS_MAX)
		return beyond_calendar(&reading);
	*seconds = reading.seconds;
	return 0;
}
