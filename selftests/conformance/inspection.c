// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Lists and counters. */
#include "fixture.h"

#define COUNT 3000

TEST_F(schedule, get_and_list_agree)
{
	uint64_t id = ADD(self->handle, .cookie = 7, .deadline = FAR,
			  .period = HOUR, .count = UINT32_MAX,
			  .flags = KTRIGGER_KEEP);
	struct ktrigger_info expected = { id,	7,	    FAR,
					  HOUR, UINT32_MAX, KTRIGGER_KEEP };
	struct ktrigger_info got = info_of(self->handle, id), listed[2];
	uint32_t cursor = 0;

	EXPECT_EQ(0, memcmp(&expected, &got, sizeof(got)));
	EXPECT_EQ(-EINVAL, ktrigger_list(self->handle, &cursor, listed, 0));
	ASSERT_EQ(1, ktrigger_list(self->handle, &cursor, listed, 2));
	EXPECT_EQ(0, memcmp(&expected, listed, sizeof(got)));
	EXPECT_EQ(0, ktrigger_list(self->handle, &cursor, listed, 2));
}

TEST_F(schedule, survivors_of_churn_are_listed_once)
{
	static uint64_t ids[COUNT];
	static int seen[COUNT + 1];
	struct ktrigger_info infos[7];
	uint32_t cursor = 0;
	int victim = 0;
	int count;

	for (int i = 0; i < COUNT; i++)
		ids[i] = ADD(self->handle, .cookie = i, .deadline = FAR + i);
	while ((count = ktrigger_list(self->handle, &cursor, infos, 7)) > 0) {
		for (int i = 0; i < count; i++)
			seen[infos[i].cookie]++;
		ASSERT_EQ(0, cancel(self->handle, ids[victim * 7919 % COUNT]));
		seen[victim++ * 7919 % COUNT] = -COUNT;
		ADD(self->handle, .cookie = COUNT, .deadline = FAR);
		MOVE(self->handle, .id = ids[victim], .deadline = PAST);
	}
	EXPECT_EQ(0, count);
	for (int i = 0; i < COUNT; i++)
		ASSERT_TRUE(seen[i] == 1 || seen[i] < 0);
}

TEST_F(schedule, list_crosses_a_long_gap)
{
	static struct ktrigger_add triggers[100000];
	static uint64_t ids[100000];
	struct ktrigger_info info;
	uint32_t cursor = 0;

	ASSERT_EQ(0, ktrigger_add(self->handle, triggers, 100000, ids, NULL));
	ASSERT_EQ(0, ktrigger_cancel(self->handle, ids, 99999, NULL));
	ASSERT_EQ(1, ktrigger_list(self->handle, &cursor, &info, 1));
	EXPECT_EQ(ids[99999], info.id);
}

TEST_F(schedule, counters)
{
	struct ktrigger *handle = CREATE(.clock = CLOCK_REALTIME, .slack = 5);
	uint64_t start = now(CLOCK_REALTIME);
	struct ktrigger_status status;

	ADD(handle, .deadline = start - (1ULL << 50));
	ADD(handle, .deadline = start - (1ULL << 50));
	ADD(handle, .deadline = start - (1ULL << 40), .period = 1, .count = 6);
	ADD(handle, .flags = KTRIGGER_IDLE);
	EXPECT_EQ(4, status_of(handle).live);
	for (int i = 0; i < 3; i++)
		take(handle);

	status = status_of(handle);
	EXPECT_EQ(CLOCK_REALTIME, status.config.clock);
	EXPECT_EQ(5, status.config.slack);
	EXPECT_STREQ("", status.config.name);
	EXPECT_EQ(geteuid(), status.owner);
	EXPECT_EQ(getegid(), status.config.group);
	EXPECT_EQ(KTRIGGER_ACCESS_READ | KTRIGGER_ACCESS_WRITE, status.access);
	EXPECT_LE(start, status.now);
	EXPECT_GE(now(CLOCK_REALTIME), status.now);
	EXPECT_EQ(1, status.live);
	EXPECT_EQ(3, status.fired);
	EXPECT_EQ(5, status.missed);
	EXPECT_LT(0, status.memory);
	for (int bin = 0; bin < KTRIGGER_LATENESS_BINS; bin++)
		EXPECT_EQ(bin == 50 ? 2 : bin == 40, status.lateness[bin]);
	ktrigger_close(handle);
}

TEST_F(schedule, buckets_account_for_every_trigger)
{
	struct ktrigger_buckets buckets;
	uint64_t unsorted = 0;

	for (int i = 0; i < COUNT; i++)
		ADD(self->handle, .deadline = FAR + i * HOUR,
		    .flags = i % 3 ? 0 : KTRIGGER_IDLE);
	memset(&buckets, POISON, sizeof(buckets));
	ASSERT_EQ(0, ktrigger_buckets(self->handle, &buckets));
	for (int width = 0; width < KTRIGGER_WIDTHS; width++)
		unsorted += buckets.unsorted[width];
	EXPECT_EQ(COUNT / 3, buckets.idle);
	EXPECT_EQ(COUNT - COUNT / 3, buckets.sorted + unsorted);
}

TEST_HARNESS_MAIN
