// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Periods: their phase, their count, and the ones that are missed. */
#include "fixture.h"

TEST_F(schedule, period_never_drifts)
{
	const uint64_t period = 2 * MS + 1;
	uint64_t start = now(CLOCK_MONOTONIC);
	struct ktrigger_firing firing;
	uint64_t periods = 0;
	uint64_t id = ADD(self->handle, .deadline = start, .period = period,
			  .count = 50);

	do {
		firing = take(self->handle);
		ASSERT_EQ(start + periods * period, firing.due);
		ASSERT_LE(firing.due + firing.missed * period,
			  now(CLOCK_MONOTONIC));
		periods += 1 + firing.missed;
	} while (!(firing.flags & KTRIGGER_FIRING_LAST));
	EXPECT_EQ(50, periods);
	EXPECT_EQ(-ENOENT, cancel(self->handle, id));
}

TEST_F(schedule, slow_reader_gets_one_firing)
{
	struct ktrigger *handle = CREATE(.clock = CLOCK_REALTIME);
	uint64_t start = now(CLOCK_REALTIME) - 5 * HOUR - HOUR / 2;
	uint64_t id = ADD(handle, .deadline = start, .period = HOUR,
			  .count = 10);
	struct ktrigger_firing firings[2];

	ASSERT_EQ(1, ktrigger_read(handle, firings, 2));
	EXPECT_EQ(start, firings[0].due);
	EXPECT_EQ(5, firings[0].missed);
	EXPECT_EQ(0, firings[0].flags);
	EXPECT_EQ(start + 6 * HOUR, info_of(handle, id).due);
	EXPECT_EQ(4, info_of(handle, id).count);
	EXPECT_EQ(-EAGAIN, try_take(handle));
	ktrigger_close(handle);
}

TEST_F(schedule, missed_periods_use_up_the_count)
{
	uint64_t id = ADD(self->handle, .deadline = PAST, .period = 1,
			  .count = 1000, .flags = KTRIGGER_KEEP);
	struct ktrigger_firing firing = take(self->handle);

	EXPECT_EQ(999, firing.missed);
	EXPECT_EQ(KTRIGGER_FIRING_LAST, firing.flags);
	EXPECT_EQ(0, info_of(self->handle, id).period);

	ASSERT_EQ(0, MOVE(self->handle, .id = id, .deadline = PAST));
	firing = take(self->handle);
	EXPECT_EQ(0, firing.missed);
	EXPECT_EQ(KTRIGGER_FIRING_LAST, firing.flags);
}

TEST_F(schedule, nanosecond_period_since_1970)
{
	struct ktrigger *handle = CREATE(.clock = CLOCK_REALTIME);
	uint64_t next = 0;

	ADD(handle, .deadline = 0, .period = 1);
	for (int i = 0; i < 100; i++) {
		uint64_t before = now(CLOCK_REALTIME);
		struct ktrigger_firing firing = take(handle);

		ASSERT_EQ(next, firing.due);
		next += firing.missed + 1;
		ASSERT_LT(before, next);
		ASSERT_GE(now(CLOCK_REALTIME) + 1, next);
	}
	ktrigger_close(handle);
}

TEST_F(schedule, nanosecond_period_starves_nobody)
{
	uint64_t id;

	ADD(self->handle, .period = 1);
	id = ADD(self->handle, .deadline = 5 * MS, .flags = KTRIGGER_RELATIVE);
	WAIT_FOR(take(self->handle).id == id);
}

TEST_F(schedule, period_past_the_end_of_time)
{
	uint64_t beyond = ADD(self->handle, .deadline = 1,
			      .period = END_OF_TIME);
	uint64_t within = ADD(self->handle, .deadline = 2,
			      .period = END_OF_TIME - 2);

	EXPECT_EQ(KTRIGGER_FIRING_LAST, take(self->handle).flags);
	EXPECT_EQ(-ENOENT, cancel(self->handle, beyond));
	EXPECT_EQ(0, take(self->handle).flags);
	EXPECT_EQ(END_OF_TIME, info_of(self->handle, within).due);
	EXPECT_EQ(-EAGAIN, try_take(self->handle));
}

TEST_F(schedule, move_keeps_the_period_unless_told)
{
	uint64_t id = ADD(self->handle, .deadline = FAR);

	ASSERT_EQ(0,
		  MOVE(self->handle, .id = id, .deadline = FAR, .period = YEAR,
		       .count = 3, .flags = KTRIGGER_SET_PERIOD));
	ASSERT_EQ(0, MOVE(self->handle, .id = id, .flags = KTRIGGER_IDLE));
	ASSERT_EQ(0, MOVE(self->handle, .id = id, .flags = KTRIGGER_RELATIVE));
	EXPECT_EQ(0, take(self->handle).flags);
	EXPECT_EQ(YEAR, info_of(self->handle, id).period);
	EXPECT_EQ(2, info_of(self->handle, id).count);

	ASSERT_EQ(0, MOVE(self->handle, .id = id, .deadline = PAST,
			  .flags = KTRIGGER_SET_PERIOD));
	EXPECT_EQ(KTRIGGER_FIRING_LAST, take(self->handle).flags);
}

TEST_HARNESS_MAIN
