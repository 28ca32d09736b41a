// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each file sees times as the process that opened it did. */
#include <sched.h>

#include "fixture.h"

#define MONOTONIC_AHEAD (1000 * HOUR)
#define BOOTTIME_AHEAD (2000 * HOUR)

static void enter_namespace(long long monotonic, long long boottime)
{
	char offsets[80];

	snprintf(offsets, sizeof(offsets),
		 "monotonic %lld 0\nboottime %lld 0\n",
		 monotonic / (long long)SECOND, boottime / (long long)SECOND);
	REQUIRE(!unshare(CLONE_NEWTIME));
	REQUIRE(!write_text("/proc/self/timens_offsets", offsets));
	REQUIRE(!setns(open("/proc/self/ns/time_for_children", O_RDONLY),
		       CLONE_NEWTIME));
}

TEST_F(device, sharers_each_see_their_own_time)
{
	static const struct {
		struct ktrigger_config config;
		__u64 ahead;
	} clocks[] = {
		{ { .clock = CLOCK_MONOTONIC, .name = "monotonic" },
		  MONOTONIC_AHEAD },
		{ { .clock = CLOCK_BOOTTIME, .name = "boottime" },
		  BOOTTIME_AHEAD },
		{ { .clock = CLOCK_REALTIME, .name = "realtime" }, 0 },
		{ { .clock = CLOCK_TAI, .name = "tai" }, 0 },
	};
	int hosts[ARRAY_SIZE(clocks)];

	for (size_t i = 0; i < ARRAY_SIZE(clocks); i++)
		hosts[i] = create(clocks[i].config);
	enter_namespace(MONOTONIC_AHEAD, BOOTTIME_AHEAD);

	for (size_t i = 0; i < ARRAY_SIZE(clocks); i++) {
		int fd = open_named(0, clocks[i].config.name, READ_WRITE);
		clockid_t clock = clocks[i].config.clock;
		__u64 before = now(clock), told = status_of(fd).now;
		__u64 id = ADD(fd, .deadline = FAR);
		struct ktrigger_info info;
		struct ktrigger_list list = { POINTER(&info), 1, 0 };

		EXPECT_LE(before, told);
		EXPECT_GE(now(clock), told);
		EXPECT_EQ(FAR, info_of(fd, id).due);
		EXPECT_EQ(FAR - clocks[i].ahead, info_of(hosts[i], id).due);
		ASSERT_EQ(1, call(fd, KTRIGGER_IOC_LIST, &list));
		EXPECT_EQ(FAR, info.due);

		ASSERT_EQ(0, MOVE(fd, .id = id, .deadline = before + 10 * MS));
		EXPECT_EQ(before + 10 * MS, take(fd).due);
		EXPECT_LE(before + 10 * MS, now(clock));

		ADD(fd, .deadline = MS, .flags = KTRIGGER_RELATIVE);
		told = take(hosts[i]).due + clocks[i].ahead;
		EXPECT_LE(before + 11 * MS, told);
		EXPECT_GE(now(clock), told);
	}
}

TEST_F(device, deadline_before_the_hosts_zero_fires_at_once)
{
	int fd;

	enter_namespace(MONOTONIC_AHEAD, 0);
	fd = CREATE(.clock = CLOCK_MONOTONIC);
	ADD(fd, .deadline = 0);
	EXPECT_GE(MONOTONIC_AHEAD, take(fd).due);
}

TEST_F(device, period_from_before_the_hosts_zero_keeps_its_phase)
{
	__u64 id;
	int fd;

	enter_namespace(MONOTONIC_AHEAD, 0);
	fd = CREATE(.clock = CLOCK_MONOTONIC);
	id = ADD(fd, .deadline = PAST, .period = 7 * MS);
	EXPECT_EQ(PAST, take(fd).due % (7 * MS));
	ASSERT_EQ(0, cancel(fd, id));

	/* No period of this one has passed since the host booted. */
	ADD(fd, .deadline = PAST, .period = YEAR);
	EXPECT_EQ(MONOTONIC_AHEAD, take(fd).due);
}

TEST_F(device, times_saturate_at_the_far_end)
{
	int host = CREATE(.clock = CLOCK_MONOTONIC, .name = "jobs");
	__u64 id = ADD(host, .deadline = END_OF_TIME);

	enter_namespace(MONOTONIC_AHEAD, 0);
	EXPECT_EQ(END_OF_TIME,
		  info_of(open_named(0, "jobs", READ_WRITE), id).due);
}

TEST_F(device, namespace_behind_the_host)
{
	int host = CREATE(.clock = CLOCK_MONOTONIC, .name = "jobs");
	__u64 id;
	int fd;

	WAIT_FOR(now(CLOCK_MONOTONIC) > SECOND);
	enter_namespace(-SECOND, 0);
	fd = open_named(0, "jobs", READ_WRITE);
	ADD(host, .deadline = PAST);
	EXPECT_EQ(0, take(fd).due);

	id = ADD(fd, .deadline = END_OF_TIME);
	EXPECT_EQ(END_OF_TIME, info_of(host, id).due);
	EXPECT_EQ(-EAGAIN, try_take(fd));
}

TEST_HARNESS_MAIN
