/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Time zones, cron expressions, and durations and times as text. Their syntax
 * is in ktrigger-calendar(7).
 *
 * Calendars count signed seconds from 1970 UTC, which reach the year 9999.
 * Deadlines count nanoseconds, which stay below 2^63 and so end in 2262.
 *
 * Zones and expressions never change once made, so threads may share them.
 * Nothing here sets TZ or uses the C library's time zone.
 */
#ifndef KTRIGGER_CALENDAR_H
#define KTRIGGER_CALENDAR_H

#include <ktrigger/clock.h>
#include <ktrigger/error.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The first second of the year 1, and the last of the year 9999. */
#define KTRIGGER_SECONDS_MIN INT64_C(-62135596800)
#define KTRIGGER_SECONDS_MAX INT64_C(253402300799)

/* Zones */

struct ktrigger_zone;

/**
 * ktrigger_zone_open() - read a time zone
 * @zone: gets the zone; release it with ktrigger_zone_close()
 * @name: an IANA name such as "Europe/London", looked up under $TZDIR or
 *	/usr/share/zoneinfo; "UTC", which needs no file; "TZ=" and a POSIX rule;
 *	or NULL for the system's zone, from $TZ or else /etc/localtime
 * @error: why it failed
 *
 * Return: 0; -ENOENT for an unknown zone; -EINVAL for a name that cannot be a
 * zone's; -EBADMSG for a damaged file; -EOPNOTSUPP for a zone that counts leap
 * seconds; or the errno of reading the file.
 */
int ktrigger_zone_open(struct ktrigger_zone **zone, const char *name,
		       struct ktrigger_error *error);

/* Take another reference, to be closed in its turn. Returns @zone. */
struct ktrigger_zone *ktrigger_zone_ref(struct ktrigger_zone *zone);

/* Release a reference, or do nothing with NULL. */
void ktrigger_zone_close(struct ktrigger_zone *zone);

/*
 * A name to store, or to send to another machine, for ktrigger_zone_open(). The
 * system's zone gives its IANA name or, if it has none (/etc/localtime is a
 * copy, or $TZ a rule), "TZ=" and its current rule.
 */
const char *ktrigger_zone_name(const struct ktrigger_zone *zone);

/*
 * Whether the zone's file was replaced, changed or removed since it was read,
 * or /etc/localtime now points elsewhere. It costs one stat(). To follow the
 * change, open the zone and parse its expressions again.
 */
bool ktrigger_zone_changed(const struct ktrigger_zone *zone);

/**
 * struct ktrigger_offset - a stretch of time in which a zone's clocks run on
 * @start: its first second, or INT64_MIN
 * @end: the second after its last, or INT64_MAX
 * @abbreviation: such as "BST"; it lasts as long as the zone
 * @seconds: what to add to UTC to get local time
 * @daylight: whether the zone calls it daylight saving time
 */
struct ktrigger_offset {
	int64_t start;
	int64_t end;
	const char *abbreviation;
	int32_t seconds;
	bool daylight;
};

/* The offset in force at the instant @utc. */
void ktrigger_zone_offset(const struct ktrigger_zone *zone, int64_t utc,
			  struct ktrigger_offset *offset);

/* What the zone's clocks show at @utc, as localtime_r() would put it. */
void ktrigger_zone_to_local(const struct ktrigger_zone *zone, int64_t utc,
			    struct tm *local);

/**
 * ktrigger_zone_to_utc() - find when a zone's clocks show a local time
 * @zone: the zone
 * @local: the date and time, from tm_year to tm_sec; the rest is ignored
 * @utc: gets the instant
 *
 * Return: how often the clocks show it: 1; 2 if it is repeated, and @utc is its
 * first pass; 0 if it is skipped, and @utc is the end of the gap. -EINVAL if
 * the years 1 to 9999 have no such date or time.
 */
int ktrigger_zone_to_utc(const struct ktrigger_zone *zone,
			 const struct tm *local, int64_t *utc);

/* Cron expressions */

struct ktrigger_cron;

/* Accept an expression that the zone's clock changes stop from firing today. */
#define KTRIGGER_CRON_HISTORIC (1U << 0)

/**
 * ktrigger_cron_parse() - make a cron expression in a zone
 * @cron: gets the expression; release it with ktrigger_cron_free()
 * @text: five fields, six with seconds first, or a macro such as "@daily".
 *	"@reboot" is no calendar time, and is refused.
 * @zone: its zone, to which it takes a reference; NULL for the system's
 * @flags: KTRIGGER_CRON_HISTORIC, or zero
 * @error: names the field and the value at fault
 *
 * Return: 0; -EINVAL for a bad expression; -ENODATA for a well-formed one that
 * will never fire; -ENOMEM; or, with no @zone, as ktrigger_zone_open().
 */
int ktrigger_cron_parse(struct ktrigger_cron **cron, const char *text,
			struct ktrigger_zone *zone, unsigned int flags,
			struct ktrigger_error *error);

/* Release an expression, or do nothing with NULL. */
void ktrigger_cron_free(struct ktrigger_cron *cron);

/* The expression's zone. The reference stays the expression's. */
struct ktrigger_zone *ktrigger_cron_zone(const struct ktrigger_cron *cron);

/*
 * The first firing later than @after, both in seconds. Returns 0, or -ENODATA
 * if there is none up to KTRIGGER_SECONDS_MAX.
 */
int ktrigger_cron_next(const struct ktrigger_cron *cron, int64_t after,
		       int64_t *next);

/*
 * What may surprise the expression's author, such as a step of 90 minutes, on
 * one line that lasts as long as @cron. NULL if there is nothing to say.
 */
const char *ktrigger_cron_remark(const struct ktrigger_cron *cron);

#define KTRIGGER_REMARK_SIZE 256

/*
 * Say how a change of the clocks bore on the firing @next, which
 * ktrigger_cron_next() gave for @after: it was moved out of a gap, its time is
 * repeated, or a time before it was skipped. Returns @text, or NULL if none did.
 */
const char *ktrigger_cron_adjustment(const struct ktrigger_cron *cron,
				     int64_t after, int64_t next,
				     char text[KTRIGGER_REMARK_SIZE]);

/* Durations and times as text */

/*
 * Parse a duration such as "250ms", "1.5s" or "1h30m". Zero is allowed. Returns
 * 0; -EINVAL if it is malformed or negative; or -ERANGE from 2^63 ns on.
 */
int ktrigger_duration_parse(const char *text, uint64_t *ns,
			    struct ktrigger_error *error);

/**
 * ktrigger_time_parse() - parse a time into a deadline
 * @text: RFC 3339; "@EPOCH" with up to nine decimals; a local time such as
 *	"2027-03-14 09:00"; or the next "17:00" or "fri 22:30"
 * @zone: the zone of a local time; NULL opens the system's, if one is needed
 * @now: what "next" counts from, in nanoseconds since 1970
 * @ns: gets nanoseconds since 1970
 * @error: why it failed
 *
 * Return: 0; -EINVAL if it is malformed or no such time exists; -ERANGE before
 * 1970 or from 2^63 ns on; or, with no @zone, as ktrigger_zone_open().
 */
int ktrigger_time_parse(const char *text, const struct ktrigger_zone *zone,
			uint64_t now, uint64_t *ns,
			struct ktrigger_error *error);

/* The same for any time in the years 1 to 9999, in seconds, rounded down. */
int ktrigger_time_parse_seconds(const char *text,
				const struct ktrigger_zone *zone, uint64_t now,
				int64_t *seconds, struct ktrigger_error *error);

/* Room for any duration or time. The calls below return the text's length. */
#define KTRIGGER_TIME_SIZE 40

/* "1h30m", "1.5s", "250ms": exact, so that it parses to the same value. */
size_t ktrigger_duration_format(char text[KTRIGGER_TIME_SIZE], uint64_t ns);

/* "2027-03-14T07:00:00.000000000Z" */
size_t ktrigger_time_format_ns(char text[KTRIGGER_TIME_SIZE], uint64_t ns);

/*
 * "2027-03-14T03:00:00-04:00", or with no @zone "2027-03-14T07:00:00Z". What
 * RFC 3339 cannot say in the zone (an offset with seconds, the year 10000) is
 * said in UTC. @seconds is held to KTRIGGER_SECONDS_MIN and _MAX.
 */
size_t ktrigger_time_format(char text[KTRIGGER_TIME_SIZE], int64_t seconds,
			    const struct ktrigger_zone *zone);

#ifdef __cplusplus
}
#endif

#endif /* KTRIGGER_CALENDAR_H */
