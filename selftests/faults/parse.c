// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The client's parser, short of memory, on tokens of every length. */
#include <kselftest_harness.h>

#include "../../lib/client/client.h"
#include "inject.h"

static char line[1200];
static int width;

/* The number comes last because reading it clears errno. */
static void parse_string(void)
{
	json_t *value;

	RETRY(kt_parse_line(&value, line, strlen(line)));
	REQUIRE(json_string_length(json_array_get(value, 0)) == (size_t)width);
	json_decref(value);
}

TEST(a_string_comes_whole_or_not_at_all)
{
	for (width = 1; width < 1100; width += width < 140 ? 1 : 441) {
		snprintf(line, sizeof(line), "[\"%0*d\",1]\n", width, 0);
		EXPECT_GT(fail_in_turn(parse_string), 3);
	}
}

static void parse_number(void)
{
	json_t *value;

	RETRY(kt_parse_line(&value, line, strlen(line)));
	REQUIRE(json_number_value(json_array_get(value, 0)) == 1);
	json_decref(value);
}

TEST(so_does_a_number)
{
	for (width = 1; width < 70; width++) {
		snprintf(line, sizeof(line), "[1.%0*d]\n", width, 0);
		EXPECT_GT(fail_in_turn(parse_number), 3);
	}
}

TEST_HARNESS_MAIN
