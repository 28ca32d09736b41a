// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A time zone file. */
#include "../../../lib/calendar/zone.h"
#include "../fuzz.h"

#define MOST_CHECKED 4

static void check_around(struct ktrigger_zone *zone, int64_t utc)
{
	static const char *const texts[] = { "30 2 * * *", "*/20 * * * *" };

	utc = kt_clamp(utc, INT64_MIN + KT_DAY, INT64_MAX) - KT_DAY;
	check_zone(zone, utc);
	for (int i = 0; i < 2; i++) {
		struct ktrigger_cron *cron;

		REQUIRE(!ktrigger_cron_parse(&cron, texts[i], zone,
					     KTRIGGER_CRON_HISTORIC, NULL));
		check_cron(cron, utc);
		ktrigger_cron_free(cron);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ktrigger_error error;
	struct ktrigger_zone *zone;
	size_t count;
	int ret;

	setenv("TZDIR", scratch_folder(), true);
	write_input(data, size);
	ret = ktrigger_zone_open(&zone, INPUT, &error);
	if (ret) {
		REQUIRE(ret == -EBADMSG || ret == -EOPNOTSUPP);
		check_error(&error, ret);
		return 0;
	}

	count = zone->transition_count;
	for (size_t i = 0; i < count; i += count / MOST_CHECKED + 1)
		check_around(zone, zone->transitions[i]);
	check_around(zone, kt_zone_settled(zone));
	ktrigger_zone_close(zone);

	/* A file that was cut short is never taken for a whole one. */
	write_input(data, size - 1);
	REQUIRE(ktrigger_zone_open(&zone, INPUT, NULL) == -EBADMSG);
	return 0;
}
