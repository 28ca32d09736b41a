// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Stepping the wall clock. That takes a guest, so both engines run there. */
#include <kselftest_harness.h>
#include <sys/timex.h>

#include "helper.h"

#define CROWD 5000

FIXTURE(wall)
{
	struct ktrigger *handle;
};

FIXTURE_VARIANT(wall)
{
	enum ktrigger_engine engine;
	clockid_t clock;
};

#define ADD_VARIANT(engine, clock)                      \
	FIXTURE_VARIANT_ADD(wall, engine##_##clock)     \
	{                                               \
		KTRIGGER_ENGINE_##engine, CLOCK_##clock \
	}

ADD_VARIANT(KERNEL, REALTIME);
ADD_VARIANT(KERNEL, TAI);
ADD_VARIANT(PROCESS, REALTIME);
ADD_VARIANT(PROCESS, TAI);

static void set_tai_offset(int seconds)
{
	struct timex request = { .modes = ADJ_TAI, .constant = seconds };

	REQUIRE(adjtimex(&request) >= 0);
}

FIXTURE_SETUP(wall)
{
	/* Far enough that mistaking one clock for the other is no small delay. */
	set_tai_offset(1000);
	self->handle =
		create_on(variant->engine,
			  (struct ktrigger_config){ .clock = variant->clock });
}

FIXTURE_TEARDOWN(wall)
{
	ktrigger_close(self->handle);
	set_tai_offset(0);
	restore_clock();
}

static const uint64_t steps[] = { 100 * SECOND, 3 * YEAR };

TEST_F(wall, forward_step_fires_what_it_passes)
{
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		uint64_t step = steps[i], start = now(variant->clock);
		uint64_t periodic = ADD(self->handle,
					.deadline = start + step / 2,
					.period = step);
		uint64_t counted = ADD(self->handle, .deadline = start + step,
				       .period = MS, .count = 5);
		uint64_t kept = ADD(self->handle, .deadline = 2 * step,
				    .flags = KTRIGGER_RELATIVE | KTRIGGER_KEEP);
		uint64_t idle = ADD(self->handle, .flags = KTRIGGER_IDLE);
		uint64_t beyond = ADD(self->handle,
				      .deadline = start + 20 * step);
		struct ktrigger_firing firing;

		step_clock(10 * step + step / 2);
		ASSERT_EQ(POLLIN, events(self->handle, PATIENCE));
		firing = take(self->handle);
		EXPECT_EQ(periodic, firing.id);
		EXPECT_EQ(10, firing.missed);
		firing = take(self->handle);
		EXPECT_EQ(counted, firing.id);
		EXPECT_EQ(4, firing.missed);
		EXPECT_EQ(kept, take(self->handle).id);
		EXPECT_EQ(-EAGAIN, try_take(self->handle));
		EXPECT_EQ(0, ktrigger_cancel(self->handle,
					     (uint64_t[]){ periodic, kept, idle,
							   beyond },
					     4, NULL));
	}
}

TEST_F(wall, backward_step_repeats_and_loses_nothing)
{
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		uint64_t step = steps[i], start = now(variant->clock);
		uint64_t periodic = ADD(self->handle, .deadline = start,
					.period = HOUR);
		uint64_t unread = ADD(self->handle, .deadline = start);
		uint64_t newer;

		EXPECT_EQ(periodic, take(self->handle).id);
		ASSERT_EQ(POLLIN, events(self->handle, PATIENCE));
		step_clock(-step);
		EXPECT_EQ(-EAGAIN, try_take(self->handle));
		EXPECT_EQ(0, events(self->handle, 0));

		newer = ADD(self->handle, .deadline = MS,
			    .flags = KTRIGGER_RELATIVE);
		EXPECT_EQ(newer, take(self->handle).id);

		step_clock(step);
		ASSERT_EQ(POLLIN, events(self->handle, PATIENCE));
		EXPECT_EQ(unread, take(self->handle).id);
		EXPECT_EQ(start + HOUR, info_of(self->handle, periodic).due);
		EXPECT_EQ(0, cancel(self->handle, periodic));
	}
}

TEST_F(wall, half_sorted_crowd_survives_steps_both_ways)
{
	uint64_t start = now(variant->clock) + HOUR;
	uint64_t earlier;

	for (int i = 0; i < CROWD; i++)
		ADD(self->handle, .deadline = start + i * 7919 % CROWD * 1009);
	for (int i = 0; i < CROWD; i++) {
		if (i % 1000 == 0) {
			step_clock(-YEAR);
			earlier = ADD(self->handle, .flags = KTRIGGER_RELATIVE);
			ASSERT_EQ(earlier, take(self->handle).id);
			ASSERT_EQ(-EAGAIN, try_take(self->handle));
			step_clock(YEAR + HOUR);
		}
		ASSERT_EQ(start + i * 1009, take(self->handle).due);
	}
}

TEST_F(wall, nanosecond_period_across_years)
{
	uint64_t start = now(variant->clock);
	struct ktrigger_firing firing;

	ADD(self->handle, .deadline = start, .period = 1);
	ADD(self->handle, .deadline = start, .period = 1, .count = UINT32_MAX);
	step_clock(30 * YEAR);
	firing = take(self->handle);
	EXPECT_LE(30 * YEAR, firing.missed);
	EXPECT_GE(now(variant->clock) - start, firing.missed);
	EXPECT_EQ(UINT32_MAX - 1, take(self->handle).missed);

	step_clock(-30 * YEAR);
	EXPECT_EQ(-EAGAIN, try_take(self->handle));
}

TEST_F(wall, change_of_the_tai_offset_moves_only_tai)
{
	ADD(self->handle, .deadline = HOUR, .flags = KTRIGGER_RELATIVE);
	set_tai_offset(1000 + 3600);
	if (variant->clock == CLOCK_TAI &&
	    variant->engine == KTRIGGER_ENGINE_KERNEL)
		EXPECT_EQ(POLLIN, events(self->handle, PATIENCE));
	EXPECT_EQ(variant->clock == CLOCK_TAI ? 1 : -EAGAIN,
		  try_take(self->handle));
}

TEST_F(wall, intervals_are_not_disturbed)
{
	static const clockid_t clocks[] = { CLOCK_MONOTONIC, CLOCK_BOOTTIME };

	for (size_t i = 0; i < ARRAY_SIZE(clocks); i++) {
		struct ktrigger *handle = create_on(
			variant->engine,
			(struct ktrigger_config){ .clock = clocks[i] });
		uint64_t near;

		ADD(handle, .deadline = HOUR, .flags = KTRIGGER_RELATIVE);
		step_clock(YEAR);
		EXPECT_EQ(-EAGAIN, try_take(handle));
		near = ADD(handle, .deadline = 10 * MS,
			   .flags = KTRIGGER_RELATIVE);
		step_clock(-2 * YEAR);
		EXPECT_EQ(near, take(handle).id);
		ktrigger_close(handle);
	}
}

TEST_HARNESS_MAIN
