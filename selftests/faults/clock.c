// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Comparing two clocks, when the program is held up between its readings. */
#include <kselftest_harness.h>
#include <require.h>

#include "read_clock.h"

#define WALL_AT_BOOT (57 * YEAR)
#define READING_TIME 30

static uint64_t uptime;
static int readings, held_before;

/* It stands in for the C library's. */
int clock_gettime(clockid_t id, struct timespec *tp)
{
	uint64_t time;

	uptime += ++readings == held_before ? 3 * SECOND : READING_TIME;
	time = uptime + (id == CLOCK_REALTIME ? WALL_AT_BOOT : 0);
	*tp = (struct timespec){ time / SECOND, time % SECOND };
	return 0;
}

TEST(a_stall_at_any_reading_leaves_the_offset_right)
{
	do {
		readings = 0;
		held_before++;
		EXPECT_EQ(READING_TIME,
			  read_clock_offset(CLOCK_BOOTTIME) + WALL_AT_BOOT);
	} while (held_before < readings);
}

TEST_HARNESS_MAIN
