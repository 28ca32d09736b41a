// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What holds of every zone and of every cron expression. */
#include "../../lib/calendar/cron.h"
#include "fuzz.h"

#define CHANGES 3

static int64_t in_calendar(int64_t utc)
{
	return kt_clamp(utc, KTRIGGER_SECONDS_MIN, KTRIGGER_SECONDS_MAX);
}

struct ktrigger_zone *open_any_zone(const char *name)
{
	struct ktrigger_error error;
	struct ktrigger_zone *zone;
	int ret = ktrigger_zone_open(&zone, name, &error);

	if (ret) {
		check_error(&error, ret);
		REQUIRE(!ktrigger_zone_open(&zone, "UTC", NULL));
	}
	return zone;
}

static void check_instant(const struct ktrigger_zone *zone, int64_t utc)
{
	char text[KTRIGGER_TIME_SIZE];
	struct tm local, expected;
	int64_t back;
	time_t shown;
	int passes;

	REQUIRE(ktrigger_time_format(text, utc, zone) == strlen(text));
	REQUIRE(!ktrigger_time_parse_seconds(text, zone, 0, &back, NULL));
	REQUIRE(back == utc);

	ktrigger_zone_to_local(zone, utc, &local);
	REQUIRE(is_printable(local.tm_zone));
	shown = utc + local.tm_gmtoff;
	REQUIRE(gmtime_r(&shown, &expected));
	expected.tm_isdst = local.tm_isdst;
	REQUIRE(!memcmp(&local, &expected,
			offsetof(struct tm, tm_isdst) + sizeof(int)));

	passes = ktrigger_zone_to_utc(zone, &local, &back);
	if (shown != in_calendar(shown))
		REQUIRE(passes == -EINVAL);
	else
		REQUIRE(passes == 1 ? back == utc : passes == 2 && back <= utc);
}

static bool holds_at(const struct ktrigger_zone *zone, int64_t utc,
		     const struct ktrigger_offset *offset)
{
	struct ktrigger_offset there;

	ktrigger_zone_offset(zone, utc, &there);
	return there.seconds == offset->seconds &&
	       there.daylight == offset->daylight && there.start <= utc &&
	       utc < there.end;
}

void check_zone(const struct ktrigger_zone *zone, int64_t utc)
{
	for (int i = 0; i < CHANGES; i++) {
		struct ktrigger_offset offset;

		utc = in_calendar(utc);
		ktrigger_zone_offset(zone, utc, &offset);
		REQUIRE(offset.start <= utc && utc < offset.end);
		REQUIRE(holds_at(zone, in_calendar(offset.start), &offset));
		REQUIRE(holds_at(zone, in_calendar(offset.end - 1), &offset));
		check_instant(zone, utc);
		check_instant(zone, in_calendar(offset.end - 1));
		utc = offset.end;
	}
}

static int64_t next_or_never(const struct ktrigger_cron *cron, int64_t after)
{
	int64_t next;
	int ret = ktrigger_cron_next(cron, after, &next);

	REQUIRE(!ret || ret == -ENODATA);
	return ret ? INT64_MAX : next;
}

/* A firing has a time that the fields allow, unless it makes up for a gap. */
static void check_match(const struct ktrigger_cron *cron, int64_t utc)
{
	struct ktrigger_offset offset;
	struct tm local;

	ktrigger_zone_offset(cron->zone, utc, &offset);
	if (cron->fixed && offset.start == utc)
		return;
	ktrigger_zone_to_local(cron->zone, utc, &local);
	REQUIRE(cron->seconds >> local.tm_sec & 1);
	REQUIRE(cron->minutes >> local.tm_min & 1);
	REQUIRE(cron->hours >> local.tm_hour & 1);
	REQUIRE(cron->months >> (local.tm_mon + 1) & 1);
}

static int64_t check_next(const struct ktrigger_cron *cron, int64_t after)
{
	int64_t next = next_or_never(cron, after), last;
	char text[KTRIGGER_REMARK_SIZE];
	struct ktrigger_offset offset;
	const char *remark;

	if (next == INT64_MAX)
		return next;
	REQUIRE(next > after && next == in_calendar(next));
	check_match(cron, next);
	remark = ktrigger_cron_adjustment(cron, after, next, text);
	REQUIRE(!remark || is_printable(remark));

	/* Where the search starts must not decide whether a time is a firing. */
	last = next - 1;
	after = kt_clamp(after, KTRIGGER_SECONDS_MIN - 1, last);
	ktrigger_zone_offset(cron->zone, after, &offset);
	REQUIRE(next_or_never(cron, last) == next);
	REQUIRE(next_or_never(cron, after + (last - after) / 2) == next);
	if (offset.end <= last) {
		REQUIRE(next_or_never(cron, offset.end - 1) == next);
		REQUIRE(next_or_never(cron, offset.end) == next);
	}
	return next;
}

void check_cron(const struct ktrigger_cron *cron, int64_t after)
{
	struct ktrigger_offset offset = { .end = after };

	if (check_next(cron, after) == INT64_MAX)
		return;
	for (int i = 0; i < CHANGES; i++) {
		ktrigger_zone_offset(cron->zone, offset.end, &offset);
		if (offset.end != in_calendar(offset.end))
			return;
		check_next(cron, check_next(cron, offset.end - KT_HOUR));
	}
}
