// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The benchmark refuses a subject that fires wrongly. */
#include "../../tools/bench/harness/delivery.h"

#include <kselftest_harness.h>

#include "../../tools/bench/harness/support.h"

/* Timers 0 and 1 are overdue, 2 is cancelled, and 3 is due at @last. */
static int verdict(const char *firings, uint64_t last)
{
	const uint64_t due[] = { 1, 1, 0, last };
	pid_t child = fork();
	int status;

	if (!child) {
		delivery_expect(3, 2);
		for (const char *timer = firings; *timer; timer++)
			delivered(*timer - '0');
		delivery_check(due, 4, 1, 0);
		_exit(0);
	}
	waitpid(child, &status, 0);
	return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST(each_once_passes)
{
	EXPECT_EQ(0, verdict("310", 1));
}

TEST(early_fails)
{
	EXPECT_EQ(1, verdict("301", now() + HOUR));
	EXPECT_EQ(1, verdict("013", now() + HOUR));
}

TEST(lost_fails)
{
	EXPECT_EQ(1, verdict("01", 1));
}

TEST(doubled_fails)
{
	EXPECT_EQ(1, verdict("011", 1));
	EXPECT_EQ(1, verdict("0133", 1));
}

TEST(cancelled_or_unknown_fails)
{
	EXPECT_EQ(1, verdict("012", 1));
	EXPECT_EQ(1, verdict("017", 1));
}

TEST_HARNESS_MAIN
