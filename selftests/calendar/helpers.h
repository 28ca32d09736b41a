/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the calendar's tests share. These abort if they cannot do their job. */
#ifndef CALENDAR_HELPERS_H
#define CALENDAR_HELPERS_H

#include <errno.h>
#include <kselftest_harness.h>
#include <ktrigger/calendar.h>
#include <stdlib.h>

#define HOUR 3600
#define DAY 86400
#define ZONE_FOLDER "/usr/share/zoneinfo"

/* On failure this shows the whole text. */
#define EXPECT_HOLDS(text, part) EXPECT_STREQ(part, part_or_all(text, part))

static inline const char *part_or_all(const char *text, const char *part)
{
	return strstr(text, part) ? part : text;
}

/* Read "2027-03-14T07:00:00Z" with the C library, not the code under test. */
static inline int64_t utc(const char *text)
{
	struct tm fields = {};

	if (!strptime(text, "%Y-%m-%dT%H:%M:%SZ", &fields))
		abort();
	return timegm(&fields);
}

static inline struct ktrigger_zone *open_zone(const char *name)
{
	struct ktrigger_error error;
	struct ktrigger_zone *zone;

	if (ktrigger_zone_open(&zone, name, &error)) {
		ksft_print_msg("%s\n", error.message);
		abort();
	}
	return zone;
}

/* Set the zone of the C library, and of a NULL name. */
static inline void set_tz(const char *setting)
{
	setenv("TZ", setting, 1);
	tzset();
}

#endif /* CALENDAR_HELPERS_H */
