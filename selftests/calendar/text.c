// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Durations and times as text, good and bad. */
#include "helpers.h"

#define NS ((int64_t)KTRIGGER_SECOND)
#define POISON 0xdead

struct refusal {
	const char *text;
	int code;
	const char *cause;
};

/* Below 2^63, and of any magnitude. */
static uint64_t random_ns(void)
{
	uint64_t bits = (uint64_t)random() << 32 | (uint64_t)random() << 1;

	return (bits | (random() & 1)) >> random() % 63;
}

TEST(durations)
{
	static const struct {
		const char *text;
		uint64_t ns;
		const char *written;
	} cases[] = {
		{ "0", 0, "0s" },
		{ "1ns", 1, "1ns" },
		{ "5us", 5000, "5us" },
		{ "1.001\xc2\xb5s", 1001, "1.001us" },
		{ ".25s", 250000000, "250ms" },
		{ "+1.5s", 1500000000, "1.5s" },
		{ "1.500000000000s", 1500000000, "1.5s" },
		{ "1h30m", 5400 * NS, "1h30m" },
		{ " 1.5H\r\n", 5400 * NS, "1h30m" },
		{ "1 hour 30 min", 5400 * NS, "1h30m" },
		{ "48h", 2 * DAY * NS, "2d" },
		{ "1w", 7 * DAY * NS, "7d" },
		{ "1m5ms", 60005000000, "1m0.005s" },
		{ "9223372036854775807ns", INT64_MAX,
		  "106751d23h47m16.854775807s" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char text[KTRIGGER_TIME_SIZE];
		uint64_t ns = POISON;

		EXPECT_EQ(0, ktrigger_duration_parse(cases[i].text, &ns, NULL));
		EXPECT_EQ(cases[i].ns, ns);
		EXPECT_EQ(strlen(cases[i].written),
			  ktrigger_duration_format(text, ns));
		EXPECT_STREQ(cases[i].written, text);
	}
}

TEST(bad_durations)
{
	static const struct refusal cases[] = {
		{ "", -EINVAL, "expected a number" },
		{ "s", -EINVAL, "expected a number" },
		{ "1.s", -EINVAL, "expected a number" },
		{ "1h-5m", -EINVAL, "expected a number" },
		{ "5", -EINVAL, "units" },
		{ "1h30", -EINVAL, "units" },
		{ "1,5s", -EINVAL, "units" },
		{ "1M", -EINVAL, "m (minutes)" },
		{ "1e3s", -EINVAL, "units" },
		{ "2fortnights", -EINVAL, "units" },
		{ "-1s", -EINVAL, "negative" },
		{ "0.5ns", -EINVAL, "finer than a nanosecond" },
		{ "9223372036854775808ns", -ERANGE, "too long" },
		{ "18446744073709551617ns", -ERANGE, "too long" },
		{ "213504d", -ERANGE, "too long" },
		{ "106751d24h", -ERANGE, "too long" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ktrigger_error error = {};
		uint64_t ns = POISON;

		EXPECT_EQ(cases[i].code,
			  ktrigger_duration_parse(cases[i].text, &ns, &error));
		EXPECT_HOLDS(error.message, cases[i].text);
		EXPECT_HOLDS(error.message, cases[i].cause);
		EXPECT_EQ(POISON, ns);
	}
}

TEST(a_message_quotes_only_what_is_safe_to_print)
{
	static const char *const cases[][2] = {
		{ "\xc3\xa9\xe2\x82\xac\xf0\x9f\x95\x90",
		  "\"\xc3\xa9\xe2\x82\xac\xf0\x9f\x95\x90\"" },
		{ "x\xe2\x82x", "\"x??x\"" }, /* cut short */
		{ "x\xc2\x9bx", "\"x??x\"" }, /* a C1 control */
		{ "x\xc0\xafx", "\"x??x\"" }, /* overlong */
		{ "x\xed\xa0\x80x", "\"x???x\"" }, /* a surrogate */
		{ "x\xf4\x90\x80\x80x", "\"x????x\"" }, /* past Unicode */
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ktrigger_error error = {};
		uint64_t ns;

		ktrigger_duration_parse(cases[i][0], &ns, &error);
		EXPECT_HOLDS(error.message, cases[i][1]);
	}
}

/* In New York, on a Friday at noon, two days before the clocks go forward. */
static int parse_time(const char *text, uint64_t *ns,
		      struct ktrigger_error *error)
{
	set_tz("America/New_York");
	return ktrigger_time_parse(text, NULL, utc("2027-03-12T17:00:00Z") * NS,
				   ns, error);
}

TEST(times)
{
	static const char *const cases[][2] = {
		{ "2027-03-14T07:00:00Z", "2027-03-14T07:00:00.000000000Z" },
		{ "2027-03-14t07:00:00.5z", "2027-03-14T07:00:00.500000000Z" },
		{ "2027-03-14 07:00:00+05:45",
		  "2027-03-14T01:15:00.000000000Z" },
		{ "2027-03-14 23:00:00 -0130",
		  "2027-03-15T00:30:00.000000000Z" },
		{ "2027-03-14T07:00:00,25+01",
		  "2027-03-14T06:00:00.250000000Z" },
		{ " 2027-03-14 7:00 UTC\r\n",
		  "2027-03-14T07:00:00.000000000Z" },
		{ "2028-02-29T00:00:00.1234567891Z",
		  "2028-02-29T00:00:00.123456789Z" },
		{ "2016-12-31T18:59:60-05:00",
		  "2017-01-01T00:00:00.000000000Z" },
		{ "@0", "1970-01-01T00:00:00.000000000Z" },
		{ "@86400.000000001", "1970-01-02T00:00:00.000000001Z" },
		{ "@9223372036.854775807", "2262-04-11T23:47:16.854775807Z" },
		{ "2027-03-14 09:00", "2027-03-14T13:00:00.000000000Z" },
		{ "2027-03-14", "2027-03-14T05:00:00.000000000Z" },
		{ "2027-11-07 01:30", "2027-11-07T05:30:00.000000000Z" },
		{ "17:00", "2027-03-12T22:00:00.000000000Z" },
		{ "12:00", "2027-03-13T17:00:00.000000000Z" },
		{ "12:00:00.5", "2027-03-12T17:00:00.500000000Z" },
		{ "9:05:30", "2027-03-13T14:05:30.000000000Z" },
		{ "fri 22:30", "2027-03-13T03:30:00.000000000Z" },
		{ "FRIDAY 11:00", "2027-03-19T15:00:00.000000000Z" },
		{ "sun 02:30", "2027-03-14T07:00:00.000000000Z" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char text[KTRIGGER_TIME_SIZE];
		uint64_t ns = POISON;

		EXPECT_EQ(0, parse_time(cases[i][0], &ns, NULL));
		EXPECT_EQ(strlen(cases[i][1]),
			  ktrigger_time_format_ns(text, ns));
		EXPECT_STREQ(cases[i][1], text);
	}
}

TEST(bad_times)
{
	static const struct refusal cases[] = {
		{ "", -EINVAL, "expected one like" },
		{ "1805014800", -EINVAL, "expected one like" },
		{ "03/04/2027 09:00", -EINVAL, "expected one like" },
		{ "2027-03-1409:00", -EINVAL, "expected one like" },
		{ "2027-03-14T", -EINVAL, "expected one like" },
		{ "2027-03-14 09:00 EST", -EINVAL, "expected one like" },
		{ "2027-03-14 09:00+24:00", -EINVAL, "expected one like" },
		{ "2027-03-14 09:00:00.Z", -EINVAL, "expected one like" },
		{ "5:00 pm", -EINVAL, "expected one like" },
		{ "fri", -EINVAL, "expected one like" },
		{ "@", -EINVAL, "expected one like" },
		{ "@1e9", -EINVAL, "expected one like" },
		{ "@1.0123456789", -EINVAL, "nine decimals" },
		{ "2027-02-29 09:00", -EINVAL, "no such date" },
		{ "2100-02-29T00:00:00Z", -EINVAL, "no such date" },
		{ "2027-13-01", -EINVAL, "no such date" },
		{ "24:00", -EINVAL, "a day runs" },
		{ "2027-03-14T09:00:60Z", -EINVAL, "a day runs" },
		{ "2027-03-14 02:30", -EINVAL,
		  "does not exist in America/New_York" },
		{ "@-0.5", -ERANGE, "before 1970" },
		{ "1969-12-31T23:59:59Z", -ERANGE, "before 1970" },
		{ "@9223372036.854775808", -ERANGE, "after 2262" },
		{ "9999-01-01T00:00:00Z", -ERANGE, "after 2262" },
		{ "@1805014800000", -ERANGE, "takes seconds" },
		{ "@18446744073709551617", -ERANGE, "takes seconds" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ktrigger_error error = {};
		uint64_t ns = POISON;

		EXPECT_EQ(cases[i].code,
			  parse_time(cases[i].text, &ns, &error));
		EXPECT_HOLDS(error.message, cases[i].text);
		EXPECT_HOLDS(error.message, cases[i].cause);
		EXPECT_EQ(POISON, ns);
	}
}

static int64_t seconds_of(const char *text, const char *zone_name, int64_t now)
{
	struct ktrigger_zone *zone = open_zone(zone_name);
	int64_t seconds;
	int ret;

	ret = ktrigger_time_parse_seconds(text, zone, now * NS, &seconds, NULL);
	ktrigger_zone_close(zone);
	return ret ?: seconds;
}

TEST(times_in_seconds)
{
	EXPECT_EQ(-2, seconds_of("@-1.5", "UTC", 0));
	EXPECT_EQ(KTRIGGER_SECONDS_MIN, seconds_of("0001-01-01", "UTC", 0));
	EXPECT_EQ(KTRIGGER_SECONDS_MAX,
		  seconds_of("9999-12-31 23:59:59.9", "UTC", 0));
	EXPECT_EQ(-ERANGE, seconds_of("9999-12-31 23:00", "America/Lima", 0));
}

TEST(times_around_a_change_of_the_clocks)
{
	int64_t between_passes = utc("2025-10-26T00:45:00Z");

	EXPECT_EQ(utc("2025-10-26T01:30:00Z"),
		  seconds_of("02:30", "Europe/Paris", between_passes));
	/* This day has no midnight. */
	EXPECT_EQ(utc("2024-03-30T22:00:00Z"),
		  seconds_of("2024-03-31", "Asia/Beirut", 0));
}

TEST(times_in_a_zone)
{
	static const char *const cases[][3] = {
		{ "America/St_Johns", "2025-01-01T00:00:00Z",
		  "2024-12-31T20:30:00-03:30" },
		{ "Europe/London", "2025-01-01T00:00:00Z",
		  "2025-01-01T00:00:00+00:00" },
		{ "Africa/Monrovia", "1971-01-01T00:00:00Z",
		  "1971-01-01T00:00:00Z" },
		{ "Asia/Tokyo", "9999-12-31T23:00:00Z",
		  "9999-12-31T23:00:00Z" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ktrigger_zone *zone = open_zone(cases[i][0]);
		char text[KTRIGGER_TIME_SIZE];

		ktrigger_time_format(text, utc(cases[i][1]), zone);
		EXPECT_STREQ(cases[i][2], text);
		ktrigger_zone_close(zone);
	}
}

TEST(dates_agree_with_the_c_library)
{
	for (int64_t time = KTRIGGER_SECONDS_MIN; time <= KTRIGGER_SECONDS_MAX;
	     time += 11 * DAY + 7) {
		char text[KTRIGGER_TIME_SIZE];
		int64_t back;

		ktrigger_time_format(text, time, NULL);
		ASSERT_EQ(time, utc(text));
		ASSERT_EQ(0, ktrigger_time_parse_seconds(text, NULL, 0, &back,
							 NULL));
		ASSERT_EQ(time, back);
	}
}

TEST(what_is_written_is_read_back)
{
	srandom(1);
	for (int i = 0; i < 50000; i++) {
		uint64_t ns = random_ns(), back;
		char text[KTRIGGER_TIME_SIZE];

		ktrigger_duration_format(text, ns);
		ASSERT_EQ(0, ktrigger_duration_parse(text, &back, NULL));
		ASSERT_EQ(ns, back);
		ktrigger_time_format_ns(text, ns);
		ASSERT_EQ(0, ktrigger_time_parse(text, NULL, 0, &back, NULL));
		ASSERT_EQ(ns, back);
	}
}

TEST_HARNESS_MAIN
