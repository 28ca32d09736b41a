// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Three lines: a time, a zone's name or rule, and now in nanoseconds. */
#include "../fuzz.h"

/* A week, and the most by which the clocks can change meanwhile. */
#define LONGEST_WAIT ((7 * 24 + 52) * HOUR)

static void check_deadline(const char *given, const struct ktrigger_zone *zone,
			   uint64_t now, uint64_t ns)
{
	char text[KTRIGGER_TIME_SIZE];
	uint64_t back;

	REQUIRE(ktrigger_time_format_ns(text, ns) == strlen(text));
	REQUIRE(!ktrigger_time_parse(text, zone, 0, &back, NULL) && back == ns);

	/* Without a date it is the next such time, wherever we count from. */
	if (strpbrk(given, "-@"))
		return;
	REQUIRE(ns > now && ns - now <= LONGEST_WAIT);
	REQUIRE(!ktrigger_time_parse(given, zone, ns - 1, &back, NULL));
	REQUIRE(back == ns);
}

static void check_time(const char *text, const struct ktrigger_zone *zone,
		       uint64_t now)
{
	struct ktrigger_error error;
	int64_t seconds;
	uint64_t ns;
	int ret;

	ret = ktrigger_time_parse_seconds(text, zone, now, &seconds, &error);
	if (ret) {
		REQUIRE(ret == -EINVAL || ret == -ERANGE);
		check_error(&error, ret);
		REQUIRE(ktrigger_time_parse(text, zone, now, &ns, NULL) == ret);
		return;
	}
	check_zone(zone, seconds);

	ret = ktrigger_time_parse(text, zone, now, &ns, &error);
	if (ret) {
		REQUIRE(seconds < 0 ||
			seconds >= (int64_t)(INT64_MAX / SECOND));
		check_error(&error, -ERANGE);
		return;
	}
	REQUIRE(ns <= INT64_MAX && (int64_t)(ns / SECOND) == seconds);
	check_deadline(text, zone, now, ns);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ktrigger_offset offset;
	struct ktrigger_zone *zone;
	const char *lines[3];
	uint64_t now;

	split_lines(data, size, lines, 3);
	zone = open_any_zone(lines[1]);
	now = strtoull(lines[2], NULL, 10);
	check_time(lines[0], zone, now);

	/* And from an hour before the clocks next change. */
	ktrigger_zone_offset(zone, now / SECOND, &offset);
	if (offset.end < (int64_t)(INT64_MAX / SECOND))
		check_time(lines[0], zone, offset.end * SECOND - HOUR);
	ktrigger_zone_close(zone);
	return 0;
}
