// SPDX-License-Identifier: GPL-2.0 OR MIT
/* When triggers fire, in what order, and how a caller waits for them. */
#include <signal.h>

#include "fixture.h"

#define COUNT 20000

static struct ktrigger_add triggers[COUNT];
static uint64_t ids[COUNT];

/* Add @triggers, and check the order and the time of each firing. */
static void expect_sorted(struct ktrigger *handle)
{
	struct ktrigger_firing firings[300], last = {};

	for (int i = 0; i < COUNT; i++)
		triggers[i].cookie = i + 1;
	REQUIRE(!ktrigger_add(handle, triggers, COUNT, ids, NULL));
	for (int left = COUNT; left;) {
		int count = ktrigger_wait(handle, firings, ARRAY_SIZE(firings),
					  PATIENCE);
		uint64_t time = now(CLOCK_MONOTONIC);

		REQUIRE(count > 0);
		for (int i = 0; i < count; last = firings[i++]) {
			struct ktrigger_firing *firing = &firings[i];

			REQUIRE(firing->id == ids[firing->cookie - 1]);
			REQUIRE(firing->due ==
				triggers[firing->cookie - 1].deadline);
			REQUIRE(firing->due <= time);
			REQUIRE(firing->due > last.due ||
				(firing->due == last.due &&
				 firing->cookie > last.cookie));
		}
		left -= count;
	}
	REQUIRE(try_take(handle) == -EAGAIN);
}

TEST_F(schedule, fires_on_each_clock)
{
	static const clockid_t clocks[] = { CLOCK_REALTIME, CLOCK_MONOTONIC,
					    CLOCK_BOOTTIME, CLOCK_TAI };

	for (size_t i = 0; i < ARRAY_SIZE(clocks); i++) {
		struct ktrigger *handle = CREATE(.clock = clocks[i]);
		uint64_t before = now(clocks[i]);
		uint64_t told = ktrigger_now(handle);
		uint64_t id = ADD(handle, .cookie = UINT64_MAX,
				  .deadline = 5 * MS,
				  .flags = KTRIGGER_RELATIVE);
		uint64_t after = now(clocks[i]);
		struct ktrigger_firing firing = take(handle);

		EXPECT_LE(before, told);
		EXPECT_LE(told + 5 * MS, firing.due);
		EXPECT_GE(after + 5 * MS, firing.due);
		EXPECT_LE(firing.due, now(clocks[i]));
		EXPECT_EQ(id, firing.id);
		EXPECT_EQ(UINT64_MAX, firing.cookie);
		EXPECT_EQ(0, firing.missed);
		EXPECT_EQ(KTRIGGER_FIRING_LAST, firing.flags);
		ktrigger_close(handle);
	}
}

TEST_F(schedule, scattered_deadlines_fire_in_order)
{
	uint64_t start = now(CLOCK_MONOTONIC);

	for (int i = 0; i < COUNT; i++)
		triggers[i].deadline = start + i * 7919ULL % COUNT * 15013;
	expect_sorted(self->handle);
}

TEST_F(schedule, burst_with_ties_fires_in_order)
{
	uint64_t start = now(CLOCK_MONOTONIC) + 100 * MS;

	for (int i = 0; i < COUNT; i++)
		triggers[i].deadline = start + i * 7919 % 1000;
	expect_sorted(self->handle);
}

TEST_F(schedule, overdue_deadlines_fire_in_order)
{
	for (int i = 0; i < COUNT; i++)
		triggers[i].deadline = (COUNT - 1 - i) / 2 * 1009;
	expect_sorted(self->handle);
}

TEST_F(schedule, move_goes_behind_equal_deadlines)
{
	uint64_t first = ADD(self->handle, .deadline = PAST);
	uint64_t second = ADD(self->handle, .deadline = PAST);

	ASSERT_EQ(0, MOVE(self->handle, .id = first, .deadline = PAST));
	EXPECT_EQ(second, take(self->handle).id);
	EXPECT_EQ(first, take(self->handle).id);
}

TEST_F(schedule, readable_while_a_firing_is_due)
{
	ADD(self->handle, .deadline = FAR);
	EXPECT_EQ(0, events(self->handle, 0));
	ADD(self->handle, .deadline = PAST);
	ADD(self->handle, .deadline = 5 * MS, .flags = KTRIGGER_RELATIVE);
	ADD(self->handle, .deadline = PAST);
	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(POLLIN, events(self->handle, PATIENCE));
		take(self->handle);
	}
	EXPECT_EQ(0, events(self->handle, 0));
}

TEST_F(schedule, read_clears_readiness_that_a_cancel_made_stale)
{
	uint64_t id = ADD(self->handle, .deadline = PAST);

	ASSERT_EQ(POLLIN, events(self->handle, PATIENCE));
	ASSERT_EQ(0, cancel(self->handle, id));
	EXPECT_EQ(-EAGAIN, try_take(self->handle));
	EXPECT_EQ(0, events(self->handle, 0));
}

TEST_F(schedule, timer_moves_on_from_a_cancelled_deadline)
{
	uint64_t start = now(CLOCK_MONOTONIC);
	uint64_t first = ADD(self->handle, .deadline = start + 10 * MS);
	uint64_t second = ADD(self->handle, .deadline = start + 30 * MS);

	ASSERT_EQ(0, cancel(self->handle, first));
	EXPECT_EQ(second, take(self->handle).id);
}

TEST_F(schedule, slack_never_makes_a_firing_early)
{
	struct ktrigger *handle = CREATE(.clock = CLOCK_MONOTONIC,
					 .slack = 20 * MS);
	uint64_t start = now(CLOCK_MONOTONIC);

	for (int i = 0; i < COUNT; i++)
		triggers[i].deadline = start + i * 10007ULL;
	expect_sorted(handle);
	ktrigger_close(handle);
}

TEST_F(schedule, greatest_slack_does_not_overflow)
{
	struct ktrigger *handle = CREATE(.slack = END_OF_TIME);

	ADD(handle, .deadline = END_OF_TIME);
	ADD(handle, .deadline = FAR);
	EXPECT_EQ(0, events(handle, 5 * MS));
	ktrigger_close(handle);
}

TEST_F(schedule, wait_times_out)
{
	uint64_t start = now(CLOCK_MONOTONIC);
	struct ktrigger_firing firing;

	ADD(self->handle, .deadline = FAR);
	EXPECT_EQ(-ETIMEDOUT, ktrigger_wait(self->handle, &firing, 1, 0));
	EXPECT_EQ(-ETIMEDOUT, ktrigger_wait(self->handle, &firing, 1, 15 * MS));
	EXPECT_LE(start + 15 * MS, now(CLOCK_MONOTONIC));
	ADD(self->handle, .deadline = PAST);
	EXPECT_EQ(-EINVAL, ktrigger_read(self->handle, &firing, 0));
	EXPECT_EQ(1, ktrigger_wait(self->handle, &firing, 1, 0));
	ADD(self->handle, .deadline = 5 * MS, .flags = KTRIGGER_RELATIVE);
	EXPECT_EQ(1, ktrigger_wait(self->handle, &firing, 1, INT64_MAX));
}

static void ignore(int number __attribute__((unused)))
{
}

TEST_F(schedule, signal_ends_a_wait)
{
	struct ktrigger_firing firing;

	signal(SIGALRM, ignore);
	ualarm(5000, 5000);
	EXPECT_EQ(-EINTR, ktrigger_wait(self->handle, &firing, 1, -1));
	ualarm(0, 0);
}

TEST_HARNESS_MAIN
