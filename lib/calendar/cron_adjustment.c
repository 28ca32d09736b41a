// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Words for what a change of the clocks does to a cron expression. */
#include <stdio.h>

#include "cron.h"

static const char *describe_gap(const struct ktrigger_cron *cron,
				const struct ktrigger_offset *offset,
				enum kt_gap gap, char *text)
{
	struct ktrigger_offset before;
	unsigned int from, to;
	struct kt_date date;

	ktrigger_zone_offset(cron->zone, offset->start - 1, &before);
	date = kt_date_of(kt_day_of(offset->start + before.seconds));
	from = kt_time_of_day(offset->start + before.seconds) / 60;
	to = kt_time_of_day(offset->start + offset->seconds) / 60;
	snprintf(
		text, KTRIGGER_REMARK_SIZE,
		"daylight saving: on %04d-%02u-%02u the clocks go forward from %02u:%02u to %02u:%02u%s; what falls in the gap %s",
		date.year, date.month, date.day, from / 60, from % 60, to / 60,
		to % 60,
		offset->seconds - before.seconds >= KT_DAY ? " a day on" : "",
		gap == KT_GAP_MADE_UP ? "fires once, at its end" :
					"is skipped");
	return text;
}

static const char *describe_repeat(const struct ktrigger_cron *cron,
				   int64_t utc, char *text)
{
	struct ktrigger_offset offset;
	int64_t local, passes[2];
	const char *outcome;
	unsigned int minutes;

	ktrigger_zone_offset(cron->zone, utc, &offset);
	local = utc + offset.seconds;
	if (kt_zone_resolve(cron->zone, local, passes) < 2)
		return NULL;

	if (cron->fixed)
		outcome = "it fires on the first pass only";
	else if (utc == passes[0])
		outcome = "this is the first pass";
	else
		outcome = "this is the second pass";
	minutes = kt_time_of_day(local) / 60;
	snprintf(
		text, KTRIGGER_REMARK_SIZE,
		"daylight saving: the clocks go back and %02u:%02u is repeated; %s",
		minutes / 60, minutes % 60, outcome);
	return text;
}

const char *ktrigger_cron_adjustment(const struct ktrigger_cron *cron,
				     int64_t after, int64_t next,
				     char text[KTRIGGER_REMARK_SIZE])
{
	struct ktrigger_offset offset;

	after = kt_clamp(after, KTRIGGER_SECONDS_MIN, KTRIGGER_SECONDS_MAX);
	next = kt_clamp(next, KTRIGGER_SECONDS_MIN, KTRIGGER_SECONDS_MAX);

	/* Backwards, as the latest change has most to do with @next. */
	ktrigger_zone_offset(cron->zone, next, &offset);
	while (offset.start > after) {
		enum kt_gap gap = kt_cron_gap(cron, &offset);

		if (gap != KT_GAP_NONE)
			return describe_gap(cron, &offset, gap, text);
		ktrigger_zone_offset(cron->zone, offset.start - 1, &offset);
	}
	return describe_repeat(cron, next, text);
}
