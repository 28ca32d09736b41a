// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Add, move and cancel: ids, idle and kept triggers, and bad elements. */
#include "fixture.h"

static void expect_stale(struct ktrigger *handle, uint64_t id)
{
	struct ktrigger_info info;

	REQUIRE(cancel(handle, id) == -ENOENT);
	REQUIRE(MOVE(handle, .id = id, .deadline = PAST) == -ENOENT);
	REQUIRE(ktrigger_get(handle, id, &info) == -ENOENT);
}

TEST_F(schedule, bad_adds_fail_alone)
{
	static const struct ktrigger_add triggers[] = {
		{ .deadline = 0 },
		{ .deadline = END_OF_TIME, .flags = KTRIGGER_RELATIVE },
		{ .deadline = END_OF_TIME + 1 },
		{ .deadline = -1, .flags = KTRIGGER_RELATIVE },
		{ .period = END_OF_TIME + 1 },
		{ .count = 1 },
		{ .flags = KTRIGGER_SET_PERIOD },
		{ .flags = 1U << 31 },
		{ .deadline = END_OF_TIME, .period = END_OF_TIME },
		{ .deadline = -1, .flags = KTRIGGER_IDLE },
	};
	static const int expected[] = { 0,	 -ERANGE, -EINVAL, -EINVAL,
					-EINVAL, -EINVAL, -EINVAL, -EINVAL,
					0,	 0 };
	uint64_t ids[ARRAY_SIZE(triggers)];
	int errors[ARRAY_SIZE(triggers)];

	memset(ids, POISON, sizeof(ids));
	memset(errors, POISON, sizeof(errors));
	EXPECT_EQ(-ERANGE, ktrigger_add(self->handle, triggers,
					ARRAY_SIZE(triggers), ids, errors));
	for (size_t i = 0; i < ARRAY_SIZE(triggers); i++) {
		EXPECT_EQ(expected[i], errors[i]) TH_LOG("element %zu", i);
		EXPECT_EQ(!!expected[i], !ids[i]);
	}
	EXPECT_EQ(3, status_of(self->handle).live);
	EXPECT_EQ(ids[0], take(self->handle).id);
	EXPECT_EQ(-EAGAIN, try_take(self->handle));
}

TEST_F(schedule, bad_moves_change_nothing)
{
	uint64_t id = ADD(self->handle, .deadline = FAR, .period = HOUR,
			  .count = 3);
	struct ktrigger_info before = info_of(self->handle, id), after;
	const struct ktrigger_move moves[] = {
		{ id, .deadline = END_OF_TIME, .period = 1,
		  .flags = KTRIGGER_RELATIVE | KTRIGGER_SET_PERIOD },
		{ id, .deadline = END_OF_TIME + 1 },
		{ id, .period = 1 },
		{ id, .count = 1 },
		{ id, .count = 1, .flags = KTRIGGER_SET_PERIOD },
		{ id, .period = -1, .flags = KTRIGGER_SET_PERIOD },
		{ id, .flags = KTRIGGER_KEEP },
		{ id, .flags = 0x10 },
	};
	int errors[ARRAY_SIZE(moves)];

	EXPECT_EQ(-ERANGE, ktrigger_move(self->handle, moves, ARRAY_SIZE(moves),
					 errors));
	for (size_t i = 1; i < ARRAY_SIZE(moves); i++)
		EXPECT_EQ(-EINVAL, errors[i]);
	after = info_of(self->handle, id);
	EXPECT_EQ(0, memcmp(&before, &after, sizeof(before)));
}

TEST_F(schedule, elements_are_taken_in_order)
{
	uint64_t first = ADD(self->handle, .deadline = PAST);
	uint64_t second = ADD(self->handle, .deadline = PAST);
	const struct ktrigger_move moves[] = { { first, .deadline = FAR },
					       { first, .deadline = FAR + 1 } };
	const uint64_t ids[] = { first, first, second };
	int errors[] = { POISON, POISON, POISON };

	EXPECT_EQ(0, ktrigger_move(self->handle, moves, 2, NULL));
	EXPECT_EQ(FAR + 1, info_of(self->handle, first).due);
	EXPECT_EQ(0, ktrigger_cancel(self->handle, NULL, 0, NULL));
	EXPECT_EQ(-ENOENT, ktrigger_cancel(self->handle, ids, 3, errors));
	EXPECT_EQ(0, errors[0]);
	EXPECT_EQ(-ENOENT, errors[1]);
	EXPECT_EQ(0, errors[2]);
	EXPECT_EQ(-EAGAIN, try_take(self->handle));
}

TEST_F(schedule, long_batch_reports_its_first_failure)
{
	static struct ktrigger_add triggers[5000];
	static uint64_t ids[5000];
	static int errors[5000];

	triggers[1234] = (struct ktrigger_add){ .deadline = END_OF_TIME,
						.flags = KTRIGGER_RELATIVE };
	triggers[4321].count = 1;
	memset(errors, POISON, sizeof(errors));
	EXPECT_EQ(-ERANGE,
		  ktrigger_add(self->handle, triggers, 5000, ids, errors));
	for (int i = 0; i < 5000; i++)
		ASSERT_EQ(i == 1234 ? -ERANGE :
			  i == 4321 ? -EINVAL :
				      0,
			  errors[i]);
	EXPECT_EQ(-ENOENT, ktrigger_cancel(self->handle, ids, 5000, NULL));
	EXPECT_EQ(0, status_of(self->handle).live);
}

TEST_F(schedule, forged_ids_hit_nothing)
{
	uint64_t id;

	expect_stale(self->handle, 0);
	expect_stale(self->handle, 1);
	id = ADD(self->handle, .deadline = FAR);
	expect_stale(self->handle, 0);
	expect_stale(self->handle, UINT64_MAX);
	for (int bit = 0; bit < 64; bit++)
		expect_stale(self->handle, id ^ 1ULL << bit);
	/* Small numbers are what a free slot's generation could look like. */
	for (uint64_t guess = 1; guess < 2000; guess++)
		if (guess != id)
			expect_stale(self->handle, guess);
	EXPECT_EQ(FAR, info_of(self->handle, id).due);
}

/* Enough triggers that their pages are freed, and then made anew. */
TEST_F(schedule, stale_ids_hit_no_successor)
{
	static struct ktrigger_add triggers[10000];
	static uint64_t old[10000], new[10000];
	static int errors[10000];

	ASSERT_EQ(0, ktrigger_add(self->handle, triggers, 10000, old, NULL));
	take(self->handle);
	ASSERT_EQ(0, ktrigger_cancel(self->handle, old + 1, 9999, NULL));
	expect_stale(self->handle, old[0]);
	expect_stale(self->handle, old[9999]);

	ASSERT_EQ(0, ktrigger_add(self->handle, triggers, 10000, new, NULL));
	ktrigger_cancel(self->handle, old, 10000, errors);
	for (int i = 0; i < 10000; i++)
		ASSERT_EQ(-ENOENT, errors[i]);
	EXPECT_EQ(10000, status_of(self->handle).live);
}

TEST_F(schedule, idle_trigger_waits_for_a_move)
{
	uint64_t id = ADD(self->handle, .cookie = 7, .deadline = PAST,
			  .flags = KTRIGGER_IDLE);

	EXPECT_EQ(-EAGAIN, try_take(self->handle));
	EXPECT_EQ(KTRIGGER_IDLE, info_of(self->handle, id).flags);
	EXPECT_EQ(0, info_of(self->handle, id).due);

	ASSERT_EQ(0, MOVE(self->handle, .id = id, .deadline = PAST));
	ASSERT_EQ(0, MOVE(self->handle, .id = id, .flags = KTRIGGER_IDLE));
	EXPECT_EQ(-EAGAIN, try_take(self->handle));

	ASSERT_EQ(0, MOVE(self->handle, .id = id, .deadline = MS,
			  .flags = KTRIGGER_RELATIVE));
	EXPECT_EQ(7, take(self->handle).cookie);
	expect_stale(self->handle, id);
}

TEST_F(schedule, kept_trigger_keeps_its_id)
{
	uint64_t id = ADD(self->handle, .deadline = PAST,
			  .flags = KTRIGGER_KEEP);

	for (int i = 0; i < 3; i++) {
		struct ktrigger_firing firing = take(self->handle);

		EXPECT_EQ(id, firing.id);
		EXPECT_EQ(KTRIGGER_FIRING_LAST, firing.flags);
		EXPECT_EQ(KTRIGGER_IDLE | KTRIGGER_KEEP,
			  info_of(self->handle, id).flags);
		ASSERT_EQ(0, MOVE(self->handle, .id = id, .deadline = PAST));
	}
	EXPECT_EQ(0, cancel(self->handle, id));
	expect_stale(self->handle, id);
}

TEST_HARNESS_MAIN
