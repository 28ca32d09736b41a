/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* WHEN: the options that say when something fires. */
#ifndef KTRIGCTL_WHEN_H
#define KTRIGCTL_WHEN_H

#include <ktrigger/calendar.h>

#include "read_clock.h"
#include "command.h"

#define WHEN_OPTIONS                                                  \
	VALUE_OPTION("in", OPTION_IN), VALUE_OPTION("at", OPTION_AT), \
		VALUE_OPTION("every", OPTION_EVERY),                  \
		VALUE_OPTION("zone", OPTION_ZONE)
#define CRON_OPTION VALUE_OPTION("cron", OPTION_CRON)
#define COUNT_OPTION VALUE_OPTION("count", OPTION_COUNT)

#define WHEN_HELP                                                              \
	"WHEN:\n"                                                              \
	"  --in DURATION     after 250ms, 1.5s, 1h30m, 2d...\n"                \
	"  --at TIME         at 17:00, 'fri 22:30', '2027-03-14 09:00',\n"     \
	"                    2027-03-14T09:00:00Z or @EPOCH\n"                 \
	"  --every DURATION  again and again; alone, first after one period\n" \
	"  --zone ZONE       the zone of local times, such as Europe/London\n"
#define CRON_HELP \
	"  --cron CRON       by the calendar, such as '0 17 * * mon-fri'\n"

/**
 * struct when - zeroed at first
 * @text: each option as it was typed, or NULL
 * @delay: --in; without it and --at, one period
 * @time: --at, in nanoseconds since 1970
 * @period: --every, or zero
 * @count: --count, or zero
 * @zone: --zone, or NULL
 * @cron: --cron, or NULL
 */
struct when {
	struct {
		const char *in, *at, *every, *cron, *zone, *count;
	} text;
	uint64_t delay;
	uint64_t time;
	uint64_t period;
	uint32_t count;
	struct ktrigger_zone *zone;
	struct ktrigger_cron *cron;
};

/* Keep @option if it is one of the above, and say whether it was. */
bool when_option(struct when *when, const struct call *call, int option);

/* Whether --in, --at, --every or --cron was given. */
bool when_given(const struct when *when);

/* Check that the options go together and parse them, or exit. */
void when_parse(struct when *when, const struct call *call);
void when_release(struct when *when);

/* These parse a value, or exit. A NULL zone is the system's. */
uint64_t parse_duration(const char *what, const char *text);
struct ktrigger_zone *parse_zone(const char *name);
struct ktrigger_cron *parse_cron(const char *text, struct ktrigger_zone *zone,
				 unsigned int flags);

#endif /* KTRIGCTL_WHEN_H */
