// SPDX-License-Identifier: GPL-2.0 OR MIT
/* WHEN: the options that say when something fires. */
#include <errno.h>

#include "output/output.h"
#include "when.h"

uint64_t parse_duration(const char *what, const char *text)
{
	struct ktrigger_error error;
	uint64_t ns;

	if (ktrigger_duration_parse(text, &ns, &error))
		bad_value("%s: %s", what, error.message);
	return ns;
}

/* A damaged zone, or an expression that never fires, is no slip in typing. */
static _Noreturn void refuse(const char *what,
			     const struct ktrigger_error *error)
{
	if (error->code == -EINVAL || error->code == -ERANGE ||
	    error->code == -ENOENT || error->code == -EOPNOTSUPP)
		bad_value("%s%s", what, error->message);
	fail("%s%s", what, error->message);
}

struct ktrigger_zone *parse_zone(const char *name)
{
	struct ktrigger_error error;
	struct ktrigger_zone *zone;

	if (ktrigger_zone_open(&zone, name, &error))
		refuse("", &error);
	return zone;
}

struct ktrigger_cron *parse_cron(const char *text, struct ktrigger_zone *zone,
				 unsigned int flags)
{
	struct ktrigger_error error;
	struct ktrigger_cron *cron;

	if (ktrigger_cron_parse(&cron, text, zone, flags, &error))
		refuse("", &error);
	return cron;
}

bool when_option(struct when *when, const struct call *call, int option)
{
	switch (option) {
	case OPTION_IN:
		keep_once(&when->text.in, call, "in");
		return true;
	case OPTION_AT:
		keep_once(&when->text.at, call, "at");
		return true;
	case OPTION_EVERY:
		keep_once(&when->text.every, call, "every");
		return true;
	case OPTION_CRON:
		keep_once(&when->text.cron, call, "cron");
		return true;
	case OPTION_ZONE:
		keep_once(&when->text.zone, call, "zone");
		return true;
	case OPTION_COUNT:
		keep_once(&when->text.count, call, "count");
		return true;
	default:
		return false;
	}
}

bool when_given(const struct when *when)
{
	return when->text.in || when->text.at || when->text.every ||
	       when->text.cron;
}

static void check_together(const struct when *when, const struct call *call)
{
	if (!when_given(when))
		bad_usage(call, "say when, as with --in, --at or --every");
	if (when->text.in && when->text.at)
		bad_usage(call, "give --in or --at, not both");
	if (when->text.cron &&
	    (when->text.in || when->text.at || when->text.every))
		bad_usage(call,
			  "--cron does not go with --in, --at or --every");
	if (when->text.zone && !when->text.at && !when->text.cron)
		bad_usage(call, "--zone has no effect without --at or --cron");
}

void when_parse(struct when *when, const struct call *call)
{
	struct ktrigger_error error;

	check_together(when, call);
	if (when->text.zone)
		when->zone = parse_zone(when->text.zone);
	if (when->text.every) {
		when->period = parse_duration("--every", when->text.every);
		if (!when->period)
			bad_value("--every: a period must be longer than zero");
	}
	if (when->text.count) {
		when->count = parse_number("--count", when->text.count, 1,
					   UINT32_MAX);
		if (when->count > 1 && !when->period && !when->text.cron)
			bad_usage(
				call,
				"--count %u needs something that repeats, such as --every",
				when->count);
	}

	if (when->text.cron)
		when->cron = parse_cron(when->text.cron, when->zone, 0);
	else if (when->text.in)
		when->delay = parse_duration("--in", when->text.in);
	else if (!when->text.at)
		when->delay = when->period;
	else if (ktrigger_time_parse(when->text.at, when->zone,
				     read_clock(CLOCK_REALTIME), &when->time,
				     &error))
		refuse("--at: ", &error);
}

void when_release(struct when *when)
{
	ktrigger_cron_free(when->cron);
	ktrigger_zone_close(when->zone);
}
