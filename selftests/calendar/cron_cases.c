// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Cron expressions against tables of firings: cases.tsv, whose model-labelled
 * times were worked out from the rules, and $KTRIGGER_CASES/cron.tsv if set.
 */
#include "helpers.h"

enum column {
	ID,
	ZONE,
	FROM,
	EXPRESSION,
	EXPECTED,
	COLUMNS
};

/* As many firings as the row expects, or "never", or "invalid". */
static void run_row(char *const *row, char *text)
{
	struct ktrigger_zone *zone = open_zone(row[ZONE]);
	int64_t time = utc(row[FROM]);
	struct ktrigger_cron *cron;
	char *at = text;
	int ret;

	ret = ktrigger_cron_parse(&cron, row[EXPRESSION], zone, 0, NULL);
	ktrigger_zone_close(zone);
	strcpy(text, ret == -ENODATA ? "never" :
		     ret == -EINVAL  ? "invalid" :
				       "");
	if (ret)
		return;

	while ((size_t)(at - text) < strlen(row[EXPECTED]) &&
	       !ktrigger_cron_next(cron, time, &time)) {
		if (at != text)
			*at++ = ' ';
		at += ktrigger_time_format(at, time, NULL);
	}
	ktrigger_cron_free(cron);
}

static void run_table(struct __test_metadata *_metadata, const char *path)
{
	char line[512], got[sizeof(line) + KTRIGGER_TIME_SIZE];
	FILE *file = fopen(path, "r");
	int count = 0;

	ASSERT_NE(NULL, file);
	ASSERT_NE(NULL, fgets(line, sizeof(line), file));
	for (; fgets(line, sizeof(line), file); count++) {
		char *row[COLUMNS], *rest = line;

		for (int i = 0; i < COLUMNS; i++)
			row[i] = strsep(&rest, "\t\n");
		ASSERT_NE(NULL, row[EXPECTED]);
		run_row(row, got);
		EXPECT_STREQ(row[EXPECTED], got)
		TH_LOG("%s: %s", row[ID], row[EXPRESSION]);
	}
	fclose(file);
	TH_LOG("%d cases in %s", count, path);
	EXPECT_LT(0, count);
}

TEST(tables)
{
	const char *folder = getenv("KTRIGGER_CASES");
	char path[4096];

	run_table(_metadata, "selftests/calendar/cases.tsv");
	if (folder && *folder) {
		snprintf(path, sizeof(path), "%s/cron.tsv", folder);
		run_table(_metadata, path);
	}
}

static struct ktrigger_cron *parse(const char *text, const char *zone_name,
				   unsigned int flags)
{
	struct ktrigger_zone *zone = open_zone(zone_name);
	struct ktrigger_cron *cron = NULL;

	ktrigger_cron_parse(&cron, text, zone, flags, NULL);
	ktrigger_zone_close(zone);
	return cron;
}

TEST(errors_name_the_field_and_the_value)
{
	static const char *const cases[][2] = {
		{ "61 0 0 * * *", "bad second \"61\": expected 0 to 59" },
		{ "5,75,9 * * * *", "bad minute \"75\"" },
		{ "5, * * * *", "bad minute \"5,\": a comma" },
		{ ",5 * * * *", "bad minute \",5\": a comma" },
		{ "? * * * *", "bad minute \"?\"" },
		{ "-5 * * * *", "bad minute \"-5\"" },
		{ "18446744073709551617 * * * *", "bad minute \"1844" },
		{ "*/4294967297 * * * *", "a step is" },
		{ "1/ * * * *", "a step is" },
		{ "*-5 * * * *", "bad minute \"*-5\"" },
		{ "0 24 * * *", "bad hour \"24\"" },
		{ "0 9- * * *", "bad hour \"9-\"" },
		{ "0 5-0 * * *", "runs backwards" },
		{ "0 0 L-31 * *", "bad day of month \"L-31\"" },
		{ "0 0 1-5W * *", "bad day of month \"1-5W\"" },
		{ "0 0 ?,1 * *", "bad day of month \"?\"" },
		{ "0 0 * nov-feb *", "bad month \"nov-feb\": the range runs" },
		{ "0 0 * mon *", "bad month \"mon\"" },
		{ "0 0 * * 8", "bad day of week \"8\"" },
		{ "0 0 * * fri-mon", "runs backwards" },
		{ "0 0 * * L", "bad day of week \"L\"" },
		{ "0 0 * * 1#0", "the n of d#n is 1 to 5" },
		{ "0 0 * * \033[2J", "bad day of week \"?[2J\"" },
		{ "", "has 0 fields" },
		{ "0 0 0 * * ? 2030", "has 7 fields" },
		{ "@reboot", "\"@reboot\" is not a calendar time" },
		{ "@daily 5", "is not a calendar time" },
	};
	struct ktrigger_error error;
	struct ktrigger_cron *cron = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_EQ(-EINVAL, ktrigger_cron_parse(&cron, cases[i][0], NULL,
						       0, &error))
		TH_LOG("%s", cases[i][0]);
		EXPECT_HOLDS(error.message, cases[i][1]);
	}
	EXPECT_EQ(-EINVAL, ktrigger_cron_parse(&cron, "@daily", NULL, 4, NULL));
	EXPECT_EQ(NULL, cron);
}

TEST(any_blanks_part_the_fields)
{
	struct ktrigger_cron *cron = parse("\t0\t1  * * * \r\n", "UTC", 0);

	EXPECT_NE(NULL, cron);
	ktrigger_cron_free(cron);
}

TEST(the_default_zone_is_the_system_s)
{
	struct ktrigger_cron *cron;

	set_tz("Asia/Tokyo");
	ASSERT_EQ(0, ktrigger_cron_parse(&cron, "@daily", NULL, 0, NULL));
	EXPECT_STREQ("Asia/Tokyo",
		     ktrigger_zone_name(ktrigger_cron_zone(cron)));
	ktrigger_cron_free(cron);

	set_tz("Asia/Atlantis");
	EXPECT_EQ(-ENOENT, ktrigger_cron_parse(&cron, "@daily", NULL, 0, NULL));
}

TEST(an_expression_that_only_fired_long_ago)
{
	/* New York's clocks have gone forward on this day since 2007. */
	const char *text = "* 2 * 3 0#2", *zone = "America/New_York";
	struct ktrigger_cron *cron = parse(text, zone, KTRIGGER_CRON_HISTORIC);
	int64_t next = 0;

	EXPECT_EQ(NULL, parse(text, zone, 0));
	ASSERT_NE(NULL, cron);
	EXPECT_EQ(0,
		  ktrigger_cron_next(cron, utc("2006-01-01T00:00:00Z"), &next));
	EXPECT_EQ(utc("2006-03-12T07:00:00Z"), next);
	EXPECT_EQ(-ENODATA, ktrigger_cron_next(cron, next + HOUR, &next));
	ktrigger_cron_free(cron);
}

TEST(the_ends_of_the_calendar)
{
	static const char *const zones[] = { "Pacific/Kiritimati",
					     "America/Adak",
					     "TZ=AAA-24BBB,J1/-167,J365/167" };

	for (size_t i = 0; i < ARRAY_SIZE(zones); i++) {
		struct ktrigger_cron *cron = parse("* * * * * *", zones[i], 0);
		int64_t next;

		ASSERT_NE(NULL, cron);
		EXPECT_EQ(0, ktrigger_cron_next(cron, INT64_MIN, &next));
		EXPECT_EQ(KTRIGGER_SECONDS_MIN, next);
		EXPECT_EQ(0, ktrigger_cron_next(cron, KTRIGGER_SECONDS_MAX - 1,
						&next));
		EXPECT_EQ(KTRIGGER_SECONDS_MAX, next);
		EXPECT_EQ(-ENODATA, ktrigger_cron_next(cron, next, &next));
		EXPECT_EQ(-ENODATA, ktrigger_cron_next(cron, INT64_MAX, &next));
		ktrigger_cron_free(cron);
	}
}

TEST(remarks_on_steps)
{
	static const char *const cases[][2] = {
		{ "*/90 * * * *", "minute \"*/90\" means minute 0 only" },
		{ "0 */36 * * *", "hour \"*/36\" means hour 0 only" },
		{ "10-20/15 * * * *", "means minute 10 only" },
		{ "*/7 * * * *", "each hour, so 56 is followed by 0" },
		{ "30/15 * * * *", "45 is followed by 30" },
		{ "*/45 * */2 * *", "by 0; day of month \"*/2\" is uneven" },
		{ "*/15 */6 * */3 */7", "nothing" },
		{ "5/20 9-17/2 */1 * *", "nothing" },
		{ "*/60 * * * *", "nothing" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ktrigger_cron *cron = parse(cases[i][0], "UTC", 0);

		ASSERT_NE(NULL, cron);
		EXPECT_HOLDS(ktrigger_cron_remark(cron) ?: "nothing",
			     cases[i][1]);
		ktrigger_cron_free(cron);
	}
}

TEST(remarks_on_daylight_saving)
{
	static const char *const cases[][3] = {
		{ "15 2 * * *", "2025-03-29T12:00:00Z",
		  "fires once, at its end" },
		{ "*/5 2 * * *", "2025-03-29T12:00:00Z",
		  "2025-03-30 the clocks go forward from 02:00 to 03:00; what falls in the gap is skipped" },
		{ "15 2 * * *", "2025-10-25T12:00:00Z", "first pass only" },
		{ "15 * * * *", "2025-10-26T00:00:00Z", "is the first pass" },
		{ "15 * * * *", "2025-10-26T01:00:00Z",
		  "02:15 is repeated; this is the second pass" },
		{ "0 3 * * *", "2025-03-29T12:00:00Z", "nothing" },
		{ "15 2 * * *", "2025-03-30T01:00:00Z", "nothing" },
		{ "0 3 * * *", "2025-10-25T12:00:00Z", "nothing" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ktrigger_cron *cron = parse(cases[i][0], "Europe/Paris",
						   0);
		int64_t after = utc(cases[i][1]), next;
		char text[KTRIGGER_REMARK_SIZE];
		const char *remark;

		ASSERT_EQ(0, ktrigger_cron_next(cron, after, &next));
		remark = ktrigger_cron_adjustment(cron, after, next, text);
		EXPECT_HOLDS(remark ?: "nothing", cases[i][2]);
		ktrigger_cron_free(cron);
	}
}

TEST_HARNESS_MAIN
