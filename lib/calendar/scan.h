/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The steps that the parsers share. Each moves its cursor past what it took.
 * None uses <ctype.h>, whose answers change with the program's locale.
 */
#ifndef KT_SCAN_H
#define KT_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool kt_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline char kt_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

static inline bool kt_is_letter(char c)
{
	return kt_lower(c) >= 'a' && kt_lower(c) <= 'z';
}

static inline bool kt_is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline void kt_skip_blanks(const char **cursor)
{
	while (kt_is_blank(**cursor))
		++*cursor;
}

static inline bool kt_only_blanks(const char *text)
{
	kt_skip_blanks(&text);
	return !*text;
}

/* Take the character @c, which is in lower case, in either case. */
static inline bool kt_scan_char(const char **cursor, char c)
{
	if ((kt_is_letter(c) ? kt_lower(**cursor) : **cursor) != c)
		return false;
	++*cursor;
	return true;
}

/* Take @word, which is in lower case, in any case. */
static inline bool kt_scan_word(const char **cursor, const char *word)
{
	const char *at = *cursor;

	while (*word)
		if (kt_lower(*at++) != *word++)
			return false;
	*cursor = at;
	return true;
}

/* Take a decimal number. One too large to hold comes out as 2^63 or more. */
static inline bool kt_scan_number(const char **cursor, uint64_t *number)
{
	const char *start = *cursor, *at = start;
	uint64_t value = 0;

	for (; kt_is_digit(*at); at++)
		value = value > INT64_MAX / 10 ? UINT64_MAX :
						 value * 10 + (*at - '0');
	*number = value;
	*cursor = at;
	return at != start;
}

/*
 * Take the digits after a decimal point, as a fraction of @unit. Returns false
 * if they said more than a whole number can hold, which is then left out.
 */
static inline bool kt_scan_fraction(const char **cursor, uint64_t unit,
				    uint64_t *fraction)
{
	const char *at = *cursor;
	uint64_t value = 0;
	bool exact = true;

	for (; kt_is_digit(*at) && unit % 10 == 0; at++) {
		unit /= 10;
		value += unit * (*at - '0');
	}
	for (; kt_is_digit(*at); at++)
		exact &= *at == '0';
	*fraction = value;
	*cursor = at;
	return exact;
}

/* These end in NULL. Sunday is first. */
extern const char *const kt_month_names[];
extern const char *const kt_weekday_names[];

/* Take one of @names, in full or its first three letters. Its index, or -1. */
int kt_scan_name(const char **cursor, const char *const *names);

#endif /* KT_SCAN_H */
