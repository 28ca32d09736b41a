// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Zones, cron expressions and times, short of memory. */
#include <kselftest_harness.h>
#include <ktrigger/calendar.h>

#include "inject.h"

#define RULE "GMT0BST,M3.5.0/1,M10.5.0"
/* 2027-07-01T00:00:00Z */
#define JULY 1814400000

/* Noon in London is at 11:00 UTC in July. */
static void check_london(struct ktrigger_zone *zone)
{
	struct ktrigger_cron *cron;
	int64_t noon;

	RETRY(ktrigger_cron_parse(&cron, "0 12 * * *", zone, 0, &why));
	REQUIRE(!ktrigger_cron_next(cron, JULY, &noon));
	REQUIRE(noon == JULY + 11 * 3600);
	ktrigger_cron_free(cron);

	RETRY(ktrigger_time_parse_seconds("2027-07-01 12:00", zone, 0, &noon,
					  &why));
	REQUIRE(noon == JULY + 11 * 3600);
}

static void open_london(const char *name, const char *known_as)
{
	struct ktrigger_zone *zone;

	RETRY(ktrigger_zone_open(&zone, name, &why));
	REQUIRE(!strcmp(ktrigger_zone_name(zone), known_as));
	check_london(name ? zone : NULL);
	ktrigger_zone_close(zone);
}

static void named(void)
{
	open_london("Europe/London", "Europe/London");
	open_london("TZ=" RULE, "TZ=" RULE);
}

TEST(named_zones)
{
	EXPECT_GT(fail_in_turn(named), 10);
}

static void system_file(void)
{
	open_london(NULL, "Europe/London");
}

static void system_rule(void)
{
	open_london(NULL, "TZ=" RULE);
}

TEST(the_systems_zone)
{
	setenv("TZ", "Europe/London", true);
	EXPECT_GT(fail_in_turn(system_file), 10);
	setenv("TZ", "/usr/share/zoneinfo/Europe/London", true);
	EXPECT_GT(fail_in_turn(system_file), 10);
	setenv("TZ", RULE, true);
	EXPECT_GT(fail_in_turn(system_rule), 5);
}

TEST_HARNESS_MAIN
