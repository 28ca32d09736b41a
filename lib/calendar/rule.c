// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * POSIX time zone rules, with the extensions of tzfile(5): times of change from
 * -167 to 167 hours, and daylight saving all year.
 */
#include <string.h>

#include "civil.h"
#include "rule.h"
#include "scan.h"

/* What glibc assumes of a rule that gives no dates. */
#define DEFAULT_DATES ",M3.2.0,M11.1.0"

static bool scan_between(const char **cursor, unsigned int low,
			 unsigned int high, unsigned int *value)
{
	uint64_t number;

	if (!kt_scan_number(cursor, &number) || number < low || number > high)
		return false;
	*value = number;
	return true;
}

static bool scan_abbreviation(const char **cursor, struct kt_rule_time *time)
{
	bool quoted = kt_scan_char(cursor, '<');
	const char *start = *cursor, *at = start;

	while (kt_is_letter(*at) ||
	       (quoted && (kt_is_digit(*at) || *at == '+' || *at == '-')))
		at++;
	if (at - start < 3 || at >= start + sizeof(time->abbreviation))
		return false;
	memcpy(time->abbreviation, start, at - start);
	*cursor = at;
	return !quoted || kt_scan_char(cursor, '>');
}

/* [+-]hh[:mm[:ss]] */
static bool scan_hours(const char **cursor, unsigned int most, int32_t *seconds)
{
	unsigned int hour, minute = 0, second = 0;
	bool negative = **cursor == '-';

	if (negative || **cursor == '+')
		++*cursor;
	if (!scan_between(cursor, 0, most, &hour))
		return false;
	if (kt_scan_char(cursor, ':') && !scan_between(cursor, 0, 59, &minute))
		return false;
	if (kt_scan_char(cursor, ':') && !scan_between(cursor, 0, 59, &second))
		return false;
	*seconds = hour * KT_HOUR + minute * 60 + second;
	if (negative)
		*seconds = -*seconds;
	return true;
}

/* POSIX counts westwards. */
static bool scan_offset(const char **cursor, struct kt_rule_time *time)
{
	if (!scan_hours(cursor, 24, &time->offset))
		return false;
	time->offset = -time->offset;
	return true;
}

static bool scan_date(const char **cursor, struct kt_change *change)
{
	if (kt_scan_word(cursor, ",m")) {
		change->form = KT_CHANGE_WEEKDAY;
		return scan_between(cursor, 1, 12, &change->month) &&
		       kt_scan_char(cursor, '.') &&
		       scan_between(cursor, 1, 5, &change->week) &&
		       kt_scan_char(cursor, '.') &&
		       scan_between(cursor, 0, 6, &change->day);
	}
	if (kt_scan_word(cursor, ",j")) {
		change->form = KT_CHANGE_JULIAN;
		return scan_between(cursor, 1, 365, &change->day);
	}
	change->form = KT_CHANGE_ORDINAL;
	return kt_scan_char(cursor, ',') &&
	       scan_between(cursor, 0, 365, &change->day);
}

static bool scan_change(const char **cursor, struct kt_change *change)
{
	change->time = 2 * KT_HOUR;
	if (!scan_date(cursor, change))
		return false;
	return !kt_scan_char(cursor, '/') ||
	       scan_hours(cursor, 167, &change->time);
}

bool kt_rule_parse(struct kt_rule *rule, const char *text, size_t length)
{
	const char *at = rule->text;

	memset(rule, 0, sizeof(*rule));
	if (length >= sizeof(rule->text) || memchr(text, '\0', length))
		return false;
	memcpy(rule->text, text, length);

	if (!scan_abbreviation(&at, &rule->standard) ||
	    !scan_offset(&at, &rule->standard))
		return false;
	if (!*at)
		return true;

	if (!scan_abbreviation(&at, &rule->daylight))
		return false;
	rule->daylight.offset = rule->standard.offset + KT_HOUR;
	if (*at && *at != ',' && !scan_offset(&at, &rule->daylight))
		return false;
	if (!*at)
		at = DEFAULT_DATES;
	return scan_change(&at, &rule->standard.end) &&
	       scan_change(&at, &rule->daylight.end) && !*at;
}

static int64_t day_of_change(const struct kt_change *change, int year)
{
	unsigned int day = change->day;
	int64_t first;

	if (change->form == KT_CHANGE_ORDINAL)
		return kt_days(year, 1, day + 1);
	if (change->form == KT_CHANGE_JULIAN)
		return kt_days(year, 1,
			       day + (day >= 60 && kt_leap_year(year)));

	first = kt_days(year, change->month, 1);
	day = (day + 7 - kt_weekday(first)) % 7 + 7 * (change->week - 1);
	if (day >= kt_month_length(year, change->month))
		day -= 7;
	return first + day;
}

static int64_t end_in_year(const struct kt_rule_time *time, int year)
{
	return day_of_change(&time->end, year) * KT_DAY + time->end.time -
	       time->offset;
}

/* The ends of standard or of daylight time on either side of an instant. */
struct ends {
	int64_t last;
	int64_t next;
	int last_year;
};

/* A year's change may spill into the year before or after. */
static struct ends ends_around(const struct kt_rule_time *time, int year,
			       int64_t utc)
{
	int64_t end = end_in_year(time, year);
	struct ends ends = { .last = end, .next = end, .last_year = year };

	while (ends.last > utc) {
		ends.next = ends.last;
		ends.last = end_in_year(time, --ends.last_year);
	}
	while (ends.next <= utc) {
		ends.last = ends.next;
		ends.last_year = year;
		ends.next = end_in_year(time, ++year);
	}
	return ends;
}

/* Fill in all but the offset and its name. */
static void find_season(const struct kt_rule *rule, int64_t utc,
			struct ktrigger_offset *offset)
{
	int year = kt_date_of(kt_day_of(utc)).year;
	struct ends standard = ends_around(&rule->standard, year, utc);
	struct ends daylight = ends_around(&rule->daylight, year, utc);

	/* Daylight saving lasts all year if it starts again as it ends. */
	if (standard.last == daylight.last)
		offset->daylight = standard.last_year > daylight.last_year;
	else
		offset->daylight = standard.last > daylight.last;
	offset->start = offset->daylight ? standard.last : daylight.last;
	offset->end = standard.next < daylight.next ? standard.next :
						      daylight.next;
}

void kt_rule_offset(const struct kt_rule *rule, int64_t utc,
		    struct ktrigger_offset *offset)
{
	const struct kt_rule_time *time;

	offset->start = INT64_MIN;
	offset->end = INT64_MAX;
	offset->daylight = false;
	if (rule->daylight.abbreviation[0])
		find_season(rule, utc, offset);

	time = offset->daylight ? &rule->daylight : &rule->standard;
	offset->seconds = time->offset;
	offset->abbreviation = time->abbreviation;
}
