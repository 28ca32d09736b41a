// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Splitting ahead where that is hard: with few nodes, or little free time. */
#include <kselftest_harness.h>

#include "../../module/core/trie.h"
#include "audit.h"

#define MOST 100000

/* Crowds of equal deadlines, each of which takes several nodes to split. */
#define CROWDS 200
#define CROWD (KT_SORT_MAX + 1)
#define CROWD_GAP (300 * US)

static u64 deadlines[MOST], ids[MOST];
static struct ktrigger_firing firings[KT_CHUNK];

FIXTURE(ahead)
{
	struct rig *rig;
	/* An hour or so away, and the start of a bucket a minute wide. */
	u64 base;
};

FIXTURE_SETUP(ahead)
{
	self->rig = rig_new(3);
	self->base = (self->rig->now + HOUR) >> 36 << 36;
}

FIXTURE_TEARDOWN(ahead)
{
	audit(self->rig);
	EXPECT_EQ(0, rig_free(self->rig));
}

static void add_spread(struct rig *rig, u32 count, u64 start, u64 span)
{
	for (u32 i = 0; i < count; i++)
		deadlines[i] = start + rig_below(rig, span);
	rig_add(rig, deadlines, count, ids);
}

/* Whether a firing at @time would find nothing long to sort or split. */
static bool ready_for(struct rig *rig, u64 time)
{
	struct kt_node *node = &rig->core.root;
	const struct kt_bucket *bucket = kt_descend(&node, time);

	return !node->shift || bucket->state == KT_SORTED ||
	       kt_bucket_weight(bucket) <= KT_HEAVY;
}

static void add_crowds(struct rig *rig, u64 start)
{
	for (int i = 0; i < CROWDS; i++)
		add_spread(rig, CROWD, start + i * CROWD_GAP, 1);
}

/* Leave all that is before @time unread, so that it is split in order. */
static void use_up_nodes(struct rig *rig, u64 time)
{
	rig->now = time;
	while (kt_core_idle(&rig->core, rig->now, true))
		;
	REQUIRE(rig->core.store.nodes == kt_store_node_limit(&rig->core.store));
	audit(rig);
}

TEST_F(ahead, a_nearer_bucket_takes_the_node_of_a_farther)
{
	struct rig *rig = self->rig;
	u64 near = self->base + SECOND, far = self->base + 2 * SECOND;

	add_crowds(rig, far);
	use_up_nodes(rig, far + SECOND);
	EXPECT_TRUE(ready_for(rig, far));
	EXPECT_FALSE(ready_for(rig, far + (CROWDS - 1) * CROWD_GAP));

	rig->now = self->base;
	add_spread(rig, CROWD, near, 1);
	rig_sleep(rig, near - US);
	EXPECT_TRUE(ready_for(rig, near));
	EXPECT_TRUE(ready_for(rig, far));
}

TEST_F(ahead, a_bucket_that_gets_no_node_holds_up_no_nearer_one)
{
	struct rig *rig = self->rig;
	u64 near = self->base + 10 * MS, crowds = near + 10 * MS;
	u64 far = crowds + 100 * MS;

	add_crowds(rig, crowds);
	add_spread(rig, MOST, far, MS);
	use_up_nodes(rig, far);

	/* The far bucket is so heavy that its time has come, even now. */
	rig->now = self->base;
	add_spread(rig, CROWD, near, 1);
	rig_sleep(rig, near - US);
	EXPECT_TRUE(ready_for(rig, near));
	EXPECT_FALSE(ready_for(rig, far));
}

TEST_F(ahead, a_freed_node_goes_to_the_bucket_that_waited)
{
	struct rig *rig = self->rig;
	u64 next = self->base;

	add_crowds(rig, self->base);
	use_up_nodes(rig, self->base + SECOND);
	while (ready_for(rig, next))
		next += CROWD_GAP;
	while (kt_core_live(&rig->core) > (CROWDS - 10) * CROWD)
		rig_read(rig, firings, KT_CHUNK);
	use_up_nodes(rig, rig->now);
	EXPECT_TRUE(ready_for(rig, next));
}

TEST_F(ahead, cancelling_gives_nodes_back)
{
	struct rig *rig = self->rig;
	s32 error;

	add_crowds(rig, self->base);
	add_spread(rig, MOST, KT_TIME_MAX, 1);
	use_up_nodes(rig, self->base + SECOND);
	for (u32 i = 0; i < MOST; i++)
		ASSERT_EQ(0, kt_core_cancel(&rig->core, &ids[i], 1, &error));
	EXPECT_EQ(kt_store_node_limit(&rig->core.store), rig->core.store.nodes);
}

TEST_F(ahead, a_bucket_half_dealt_is_merged_in_order)
{
	struct rig *rig = self->rig;
	u64 far = self->base + 10 * SECOND;
	struct ktrigger_firing last = {};
	struct kt_bucket *bucket;
	struct kt_node *node;

	add_crowds(rig, self->base);
	for (u32 i = 0; i < 3000; i++)
		deadlines[i] = far + rig_below(rig, 20) * 20 * MS;
	rig_add(rig, deadlines, 3000, ids);
	rig_sleep(rig, self->base - SECOND / 2);
	do {
		int budget = 2000;

		node = &rig->core.root;
		bucket = kt_descend(&node, far);
		kt_refine(&rig->core, node, kt_digit(node, far), &budget);
	} while (bucket->state != KT_SPLITTING || node->shift > 30);

	use_up_nodes(rig, self->base + SECOND);
	ASSERT_EQ(KT_UNSORTED, bucket->state);
	rig->now = far + SECOND;
	while (kt_core_live(&rig->core)) {
		if (!rig_read(rig, firings, 1) || firings->due < far)
			continue;
		ASSERT_GE(firings->due, last.due);
		ASSERT_TRUE(firings->due > last.due ||
			    firings->cookie > last.cookie);
		last = firings[0];
	}
}

TEST_F(ahead, a_worker_has_a_millisecond_to_get_a_cpu)
{
	add_spread(self->rig, CROWD, self->base, 1);
	rig_sleep(self->rig, self->base - MS - CROWD * 2 * US);
	EXPECT_TRUE(ready_for(self->rig, self->base));
}

TEST_F(ahead, a_worker_keeps_clear_of_a_firing_unless_nobody_reads)
{
	struct rig *rig = self->rig;
	u64 due = self->base - 50 * MS;

	add_spread(rig, 1, due, 1);
	rig_sleep(rig, self->base - SECOND);
	add_spread(rig, MOST, self->base, MS);
	rig->now = due - 10 * US;
	EXPECT_FALSE(kt_core_idle(&rig->core, rig->now, false));
	rig_sleep(rig, due + MS);
	EXPECT_FALSE(ready_for(rig, self->base));
	rig_sleep(rig, self->base - US);
	EXPECT_TRUE(ready_for(rig, self->base));
}

/* Some firing is always near or due, yet the reader sleeps nearly all the time. */
TEST_F(ahead, a_worker_uses_the_slack)
{
	struct rig *rig = self->rig;
	struct ktrigger_add tick = { .deadline = self->base - SECOND,
				     .period = 30 * US };
	u64 slack = 2 * MS, id;

	kt_core_set_slack(&rig->core, slack);
	add_spread(rig, MOST, self->base, 10 * MS);
	rig_reserve(rig, 1);
	ASSERT_EQ(0, kt_core_add(&rig->core, rig->now, &tick, 1, &id, NULL));
	for (;;) {
		u64 due = kt_core_plan(&rig->core, rig->now, 0, false).fire_at;

		if (due + slack >= self->base)
			break;
		rig_sleep(rig, due + slack);
		ASSERT_EQ(1, rig_read(rig, firings, KT_CHUNK));
	}
	rig_sleep(rig, self->base);
	EXPECT_TRUE(ready_for(rig, self->base));
}

TEST_F(ahead, a_sort_that_would_be_slow_becomes_a_split)
{
	struct rig *rig = self->rig;
	u32 count = 2 * KT_CHUNK - 1;

	/* One far off puts all the others in one bin, and in the worst order. */
	for (u32 i = 0; i < count; i++)
		deadlines[i] = self->base + (i ? count - i : SECOND);
	rig_add(rig, deadlines, count, ids);
	rig_sleep(rig, self->base);
	EXPECT_TRUE(ready_for(rig, self->base + 1));
	EXPECT_EQ(1, rig_buckets(rig).unsorted[4]);
}

TEST_HARNESS_MAIN
