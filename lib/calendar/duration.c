// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Durations as text, such as "1h30m". */
#include <errno.h>
#include <inttypes.h>
#include <ktrigger/calendar.h>
#include <stdio.h>
#include <string.h>

#include "civil.h"
#include "fail.h"
#include "scan.h"

/* Names are padded to a word, so that one comparison tries each. */
static const struct unit {
	char name[8];
	uint64_t ns;
} units[] = {
	/* Those that are written come first, largest first. */
	{ "d", KTRIGGER_DAY },
	{ "h", KTRIGGER_HOUR },
	{ "m", KTRIGGER_MINUTE },
	{ "s", KTRIGGER_SECOND },
	{ "ms", KTRIGGER_MILLISECOND },
	{ "us", KTRIGGER_MICROSECOND },
	{ "ns", 1 },
	{ "\xc2\xb5s", KTRIGGER_MICROSECOND },
	{ "sec", KTRIGGER_SECOND },
	{ "second", KTRIGGER_SECOND },
	{ "seconds", KTRIGGER_SECOND },
	{ "min", KTRIGGER_MINUTE },
	{ "minute", KTRIGGER_MINUTE },
	{ "minutes", KTRIGGER_MINUTE },
	{ "hour", KTRIGGER_HOUR },
	{ "hours", KTRIGGER_HOUR },
	{ "day", KTRIGGER_DAY },
	{ "days", KTRIGGER_DAY },
	{ "w", 7 * KTRIGGER_DAY },
	{ "week", 7 * KTRIGGER_DAY },
	{ "weeks", 7 * KTRIGGER_DAY },
	{},
};

static int refuse(const char *text, int code, const char *cause,
		  struct ktrigger_error *error)
{
	return kt_fail(error, code, "bad duration \"%.64s\": %s", text, cause);
}

/* The unit's length in nanoseconds, or zero. */
static uint64_t scan_unit(const char **cursor)
{
	const char *at = *cursor;
	char name[8] = {};
	size_t length = 0;

	for (; kt_is_letter(*at) || *at & 0x80; at++) {
		if (length == sizeof(name))
			return 0;
		name[length++] = kt_lower(*at);
	}
	/* To systemd, and to many people, a capital M is a month. */
	if (length == 1 && **cursor == 'M')
		return 0;

	*cursor = at;
	for (const struct unit *unit = units; unit->ns; unit++)
		if (!memcmp(unit->name, name, sizeof(name)))
			return unit->ns;
	return 0;
}

/* Add a number and its unit to @total. */
static int add_term(const char *text, const char **cursor, uint64_t *total,
		    struct ktrigger_error *error)
{
	bool has_digits, has_point;
	uint64_t whole, unit, fraction = 0;
	const char *decimals;

	has_digits = kt_scan_number(cursor, &whole);
	has_point = kt_scan_char(cursor, '.');
	decimals = *cursor;
	if (has_point)
		has_digits = kt_scan_number(cursor, &fraction);
	if (!has_digits)
		return refuse(
			text, -EINVAL,
			"expected a number and a unit, as in 250ms, 1.5s or 1h30m",
			error);

	kt_skip_blanks(cursor);
	unit = scan_unit(cursor);
	if (!unit)
		return refuse(
			text, -EINVAL,
			"each number needs one of the units ns, us, ms, s, m (minutes), h, d or w",
			error);
	if (has_point && !kt_scan_fraction(&decimals, unit, &fraction))
		return refuse(
			text, -EINVAL,
			"it is finer than a nanosecond; use fewer decimals",
			error);

	if (__builtin_mul_overflow(whole, unit, &whole) ||
	    __builtin_add_overflow(whole, fraction, &whole) ||
	    whole > INT64_MAX - *total)
		return refuse(
			text, -ERANGE,
			"it is too long; the most is 106751d, or 292 years",
			error);
	*total += whole;
	return 0;
}

int ktrigger_duration_parse(const char *text, uint64_t *ns,
			    struct ktrigger_error *error)
{
	const char *at = text;
	uint64_t total = 0;

	kt_skip_blanks(&at);
	if (*at == '-')
		return refuse(text, -EINVAL, "it cannot be negative", error);
	kt_scan_char(&at, '+');
	if (*at == '0' && kt_only_blanks(at + 1)) {
		*ns = 0;
		return 0;
	}

	do {
		int ret = add_term(text, &at, &total, error);

		if (ret)
			return ret;
		kt_skip_blanks(&at);
	} while (*at);
	*ns = total;
	return 0;
}

size_t ktrigger_duration_format(char text[KTRIGGER_TIME_SIZE], uint64_t ns)
{
	char *at = text;

	if (!ns)
		return stpcpy(text, "0s") - text;

	for (const struct unit *unit = units; ns; unit++) {
		/* Seconds take the rest as decimals; so does a lone ms or us. */
		bool last = unit->ns <= KTRIGGER_SECOND;

		if (ns < unit->ns &&
		    (unit->ns != KTRIGGER_SECOND || at == text))
			continue;
		at += sprintf(at, "%" PRIu64, ns / unit->ns);
		ns %= unit->ns;
		if (last && ns)
			*at++ = '.';
		for (uint64_t place = unit->ns / 10; last && ns; place /= 10) {
			*at++ = '0' + ns / place;
			ns %= place;
		}
		at = stpcpy(at, unit->name);
	}
	return at - text;
}
