// SPDX-License-Identifier: GPL-2.0 OR MIT
/* How much work and memory the core spends, and when. */
#include <kselftest_harness.h>

#include "../../module/core/store.h"
#include "rig.h"

#define MANY 200000

static u64 deadlines[MANY], ids[MANY];
static struct ktrigger_firing firings[KT_CHUNK];

FIXTURE(core)
{
	struct rig *rig;
};

FIXTURE_SETUP(core)
{
	self->rig = rig_new(7);
}

FIXTURE_TEARDOWN(core)
{
	EXPECT_EQ(0, rig_free(self->rig));
}

/* Add @count triggers within @span of @start, and return the first deadline. */
static u64 add_spread(struct rig *rig, u32 count, u64 start, u64 span)
{
	u64 first = KT_NEVER;

	for (u32 i = 0; i < count; i++) {
		deadlines[i] = start + rig_below(rig, span);
		first = kt_min(first, deadlines[i]);
	}
	rig_add(rig, deadlines, count, ids);
	return first;
}

static void cancel_all(struct rig *rig, u32 count)
{
	s32 errors[KT_CHUNK];

	for (u32 i = 0; i < count; i += KT_CHUNK)
		if (kt_core_cancel(&rig->core, ids + i,
				   kt_min(count - i, KT_CHUNK), errors))
			abort();
}

TEST_F(core, far_triggers_stay_unsorted)
{
	struct rig *rig = self->rig;
	u64 first = add_spread(rig, MANY, rig->now + HOUR, 23 * HOUR);
	struct ktrigger_buckets buckets;
	struct kt_plan plan;

	rig_sleep(rig, rig->now + SECOND);
	buckets = rig_buckets(rig);
	EXPECT_EQ(0, buckets.sorted);
	/* 64^6 ns is over a minute. */
	for (int width = 0; width < 6; width++)
		EXPECT_EQ(0, buckets.unsorted[width]);
	plan = kt_core_plan(&rig->core, rig->now, 0, false);
	EXPECT_EQ(first, plan.fire_at);
	EXPECT_GT(plan.split_at, rig->now + SECOND);

	cancel_all(rig, MANY);
	plan = kt_core_plan(&rig->core, rig->now, 0, false);
	EXPECT_EQ(KT_NEVER, plan.fire_at);
	EXPECT_EQ(KT_NEVER, plan.split_at);
	EXPECT_LT(rig->splits, KTRIGGER_WIDTHS);
}

/* Each trigger's successor in its list, which dealing or sorting it changes. */
static u32 relinked(struct rig *rig, u32 count)
{
	static const struct kt_link *successors[MANY];
	u32 changed = 0;

	for (u32 i = 0; i < count; i++) {
		const struct kt_trigger *trigger =
			kt_store_slot(rig->core.store.directory, ids[i]);
		const struct kt_link *next = trigger->id == ids[i] ?
						     trigger->link.next :
						     NULL;

		changed += successors[i] != next;
		successors[i] = next;
	}
	return changed;
}

TEST_F(core, no_step_touches_more_than_a_few_triggers)
{
	struct rig *rig = self->rig;
	u32 count = 30000, steps = 0;

	add_spread(rig, count, rig->now + HOUR, 10 * MS);
	relinked(rig, count);

	/* A clock step leaves all of the splitting overdue at once. */
	rig->now += 2 * HOUR;
	for (; steps < 20; steps++) {
		ASSERT_TRUE(kt_core_idle(&rig->core, rig->now, true));
		ASSERT_LE(relinked(rig, count), 2000);
	}
	for (; kt_core_live(&rig->core); steps++) {
		rig_read(rig, firings, KT_CHUNK);
		ASSERT_LE(relinked(rig, count), 2500);
	}
	EXPECT_LT(steps, count / 50);
}

FIXTURE(burst)
{
	struct rig *rig;
};

FIXTURE_VARIANT(burst)
{
	u64 span;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(burst, equal) { 1 };
FIXTURE_VARIANT_ADD(burst, microsecond) { US };
FIXTURE_VARIANT_ADD(burst, milliseconds) { 10 * MS };
FIXTURE_VARIANT_ADD(burst, second) { SECOND };
FIXTURE_VARIANT_ADD(burst, centuries) { 200 * YEAR };
/* clang-format on */

FIXTURE_SETUP(burst)
{
	self->rig = rig_new(11);
}

FIXTURE_TEARDOWN(burst)
{
	EXPECT_EQ(0, rig_free(self->rig));
}

/* With warning, no firing waits for a split: each read at a deadline has one. */
TEST_F(burst, is_split_before_it_is_due)
{
	struct rig *rig = self->rig;
	u64 last = 0, last_cookie = 0;

	add_spread(rig, MANY, rig->now + HOUR, variant->span);
	while (kt_core_live(&rig->core)) {
		u64 next = kt_core_plan(&rig->core, rig->now, 0, false).fire_at;
		u32 taken;

		rig_sleep(rig, next);
		taken = rig_read(rig, firings, KT_CHUNK);
		ASSERT_NE(0, taken);
		for (u32 i = 0; i < taken; i++) {
			ASSERT_EQ(next, firings[i].due);
			ASSERT_TRUE(next > last ||
				    firings[i].cookie > last_cookie);
			last = next;
			last_cookie = firings[i].cookie;
		}
	}
	EXPECT_LE(rig->peak_bytes, 64 * MANY);
	EXPECT_LT(rig->bytes, 100000);
}

TEST_F(core, a_near_trigger_does_not_wait_for_a_far_crowd)
{
	struct rig *rig = self->rig;
	u64 crowd = rig->now + HOUR, id;

	add_spread(rig, MANY, crowd, 10 * MS);
	for (u64 ahead = HOUR / 2; ahead > MS; ahead /= 3) {
		u64 deadline = crowd - ahead + US;

		rig_sleep(rig, crowd - ahead);
		rig_add(rig, &deadline, 1, &id);
		rig->now = deadline;
		ASSERT_EQ(1, rig_read(rig, firings, KT_CHUNK));
		ASSERT_EQ(id, firings[0].id);
	}
}

TEST_F(core, ids_are_not_reused)
{
	struct rig *rig = self->rig;
	u64 deadline = rig->now + HOUR, stale, id;
	struct ktrigger_info info;
	s32 error;

	/* A peak in between, so that the slot's page is freed and forgets. */
	add_spread(rig, MANY, deadline, HOUR);
	stale = ids[0];
	cancel_all(rig, MANY);
	rig_add(rig, &deadline, 1, &id);
	ASSERT_EQ(stale % BIT_ULL(KT_INDEX_BITS), id % BIT_ULL(KT_INDEX_BITS));
	EXPECT_EQ(-ENOENT, kt_core_get(&rig->core, stale, &info));
	EXPECT_EQ(-ENOENT, kt_core_get(&rig->core, 0, &info));
	EXPECT_EQ(1, kt_core_cancel(&rig->core, &stale, 1, &error));
	EXPECT_EQ(0, kt_core_get(&rig->core, id, &info));
}

TEST_F(core, no_forged_id_finds_a_slot)
{
	struct rig *rig = self->rig;
	struct ktrigger_info info;

	add_spread(rig, 1000, rig->now + HOUR, HOUR);
	cancel_all(rig, 500);
	/* What missing slots, fresh ones and freed ones hold for an id. */
	for (u64 index = 0; index < 5000; index++) {
		ASSERT_EQ(-ENOENT, kt_core_get(&rig->core, index, &info));
		ASSERT_EQ(-ENOENT, kt_core_get(&rig->core, ~index, &info));
	}
	for (u32 i = 0; i < 1000; i++) {
		ASSERT_EQ(-ENOENT, kt_core_get(&rig->core, ~ids[i], &info));
		ASSERT_EQ(i < 500 ? -ENOENT : 0,
			  kt_core_get(&rig->core, ids[i], &info));
	}
}

TEST_F(core, a_refused_add_takes_no_slot)
{
	struct rig *rig = self->rig;
	struct ktrigger_add adds[KT_CHUNK] = {};
	s32 errors[KT_CHUNK] = {};

	for (u32 i = 0; i < KT_CHUNK; i += 4)
		adds[i].deadline = KT_TIME_MAX + 1;
	for (u32 round = 1; round < 20; round++) {
		rig_reserve(rig, KT_CHUNK);
		ASSERT_EQ(KT_CHUNK / 4, kt_core_add(&rig->core, rig->now, adds,
						    KT_CHUNK, ids, errors));
		ASSERT_EQ(round * KT_CHUNK * 3 / 4, kt_core_live(&rig->core));
		for (u32 i = 0; i < KT_CHUNK; i++) {
			ASSERT_EQ(i % 4 ? 0 : -EINVAL, errors[i]);
			ASSERT_EQ(!(i % 4), !ids[i]);
		}
	}
}

TEST_HARNESS_MAIN
