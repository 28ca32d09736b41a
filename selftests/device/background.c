// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a schedule does and holds while nobody looks: timers, sorting, pages. */
#include "fixture.h"

#define MANY 100000

static struct ktrigger_buckets buckets_of(int fd)
{
	struct ktrigger_buckets buckets;

	memset(&buckets, POISON, sizeof(buckets));
	REQUIRE(!call(fd, KTRIGGER_IOC_BUCKETS, &buckets));
	return buckets;
}

/* How long until the module's first hrtimer must run, or FAR with none. */
static long long next_tick(void)
{
	const char *text = read_text("/proc/timer_list");
	long long first = FAR;

	while ((text = strstr(text, "[ktrigger]"))) {
		long long in;

		text = strstr(text, "[in ");
		REQUIRE(sscanf(text, "[in %*d to %lld", &in) == 1);
		if (in < first)
			first = in;
	}
	return first;
}

TEST_F(device, idle_schedule_never_ticks)
{
	EXPECT_EQ(FAR, next_tick());
	ADD(self->fd, .flags = KTRIGGER_IDLE);
	EXPECT_EQ(FAR, next_tick());

	fill(self->fd, 1000, now(CLOCK_MONOTONIC) + 1000 * HOUR, 1, NULL);
	WAIT_FOR(next_tick() <= (long long)(1000 * HOUR));
	EXPECT_LT((long long)(500 * HOUR), next_tick());
	EXPECT_EQ(0, status_of(self->fd).wakeups);
}

TEST_F(device, unread_period_costs_one_wake_up)
{
	ADD(self->fd, .deadline = MS, .period = 1, .flags = KTRIGGER_RELATIVE);
	ASSERT_EQ(POLLIN, await_events(self->fd));
	usleep(20000);
	EXPECT_EQ(FAR, next_tick());
	EXPECT_GE(1, status_of(self->fd).wakeups);
}

TEST_F(device, paused_schedule_never_ticks)
{
	int fd = create_signalling();

	ASSERT_EQ(0, call(fd, KTRIGGER_IOC_PAUSE, NULL));
	ADD(fd, .cookie = new_eventfd(), .period = MS);
	WAIT_FOR(next_tick() == FAR);
	EXPECT_EQ(0, status_of(fd).wakeups);
}

static bool is_timer_between(__u64 earliest, __u64 latest)
{
	char range[64];

	sprintf(range, "expires at %llu-%llu ", earliest, latest);
	return strstr(read_text("/proc/timer_list"), range);
}

/* Any interrupt may end a timer's range, so wake-ups are not ours to count. */
TEST_F(device, slack_is_the_range_of_each_wake_up)
{
	const __u64 slack = 100 * MS;
	int fd = CREATE(.clock = CLOCK_REALTIME, .slack = slack);
	__u64 due = now(CLOCK_REALTIME) + HOUR;

	fill(fd, 3, due, HOUR, NULL);
	for (int i = 0; i < 3; i++, due += HOUR) {
		WAIT_FOR(is_timer_between(due, due + slack));
		step_clock(HOUR);
		take_in_order(fd, i, 1);
	}
}

TEST_F(device, worker_sorts_ahead_with_nobody_reading)
{
	int fd = CREATE(.clock = CLOCK_REALTIME);
	__u64 due = now(CLOCK_REALTIME) + YEAR;
	struct ktrigger_buckets buckets;
	__u64 wide = 0;

	fill(fd, MANY, due, 1009, NULL);
	buckets = buckets_of(fd);
	for (int width = 5; width < KTRIGGER_WIDTHS; width++)
		wide += buckets.unsorted[width];
	EXPECT_EQ(MANY, wide);
	EXPECT_EQ(0, buckets.sorted);

	step_clock(YEAR - 200 * MS);
	WAIT_FOR(buckets_of(fd).sorted);
	EXPECT_EQ(0, status_of(fd).fired);
	take_in_order(fd, 0, MANY);
}

TEST_F(device, memory_is_given_back_after_a_peak)
{
	__u64 *ids = calloc(MANY, sizeof(*ids));
	struct ktrigger_batch batch = { .items = POINTER(ids), .count = MANY };
	__u64 peak;

	ADD(self->fd, .deadline = FAR);
	fill(self->fd, MANY, PAST, 7, NULL);
	peak = status_of(self->fd).memory;
	EXPECT_LE(24 * MANY, peak);
	take_in_order(self->fd, 0, MANY);
	WAIT_FOR(status_of(self->fd).memory < peak / 10);

	fill(self->fd, MANY, FAR, 7, ids);
	ASSERT_EQ(MANY, call(self->fd, KTRIGGER_IOC_CANCEL, &batch));
	WAIT_FOR(status_of(self->fd).memory < peak / 10);
}

TEST_HARNESS_MAIN
