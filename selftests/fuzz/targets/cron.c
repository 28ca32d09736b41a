// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Three lines: a cron expression, a zone's name or rule, and a time. */
#include "../fuzz.h"

static void check_same(const struct ktrigger_cron *cron, const char *text,
		       int64_t after)
{
	int64_t next = 0, other_next = 0;
	struct ktrigger_cron *other;

	REQUIRE(!ktrigger_cron_parse(&other, text, ktrigger_cron_zone(cron),
				     KTRIGGER_CRON_HISTORIC, NULL));
	REQUIRE(ktrigger_cron_next(cron, after, &next) ==
		ktrigger_cron_next(other, after, &other_next));
	REQUIRE(next == other_next);
	ktrigger_cron_free(other);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ktrigger_error error;
	struct ktrigger_zone *zone;
	struct ktrigger_cron *cron;
	const char *lines[3];
	char *capitals;
	int64_t after;
	int ret;

	split_lines(data, size, lines, 3);
	zone = open_any_zone(lines[1]);
	after = strtoll(lines[2], NULL, 10);
	ret = ktrigger_cron_parse(&cron, lines[0], zone, KTRIGGER_CRON_HISTORIC,
				  &error);
	ktrigger_zone_close(zone);
	if (ret) {
		REQUIRE(ret == -EINVAL || ret == -ENODATA);
		check_error(&error, ret);
		return 0;
	}

	REQUIRE(is_printable(ktrigger_cron_remark(cron) ?: ""));
	check_cron(cron, after);
	capitals = copy_text(lines[0], true);
	check_same(cron, capitals, after);
	free(capitals);
	ktrigger_cron_free(cron);
	return 0;
}
