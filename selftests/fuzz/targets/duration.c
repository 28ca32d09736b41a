// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Two lines: a duration, and a number of nanoseconds. */
#include "../fuzz.h"

static void check_round_trip(uint64_t ns)
{
	char text[KTRIGGER_TIME_SIZE];
	uint64_t back;
	int ret;

	REQUIRE(ktrigger_duration_format(text, ns) == strlen(text));
	ret = ktrigger_duration_parse(text, &back, NULL);
	REQUIRE(ns > INT64_MAX ? ret == -ERANGE : !ret && back == ns);
}

/* Terms add up, until they pass the limit. */
static void check_sum(const char *text, uint64_t ns)
{
	uint64_t sum;
	char *longer;
	int ret;

	REQUIRE(asprintf(&longer, "%s 1h", text) > 0);
	ret = ktrigger_duration_parse(longer, &sum, NULL);
	REQUIRE(ns + HOUR > INT64_MAX ? ret == -ERANGE :
					!ret && sum == ns + HOUR);
	free(longer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ktrigger_error error;
	const char *lines[2];
	uint64_t ns = POISON;
	int ret;

	split_lines(data, size, lines, 2);
	check_round_trip(strtoull(lines[1], NULL, 10));
	ret = ktrigger_duration_parse(lines[0], &ns, &error);
	if (ret) {
		REQUIRE((ret == -EINVAL || ret == -ERANGE) && ns == POISON);
		check_error(&error, ret);
		return 0;
	}
	REQUIRE(ns <= INT64_MAX);
	check_round_trip(ns);
	/* Zero may have had no unit. */
	if (ns)
		check_sum(lines[0], ns);
	return 0;
}
