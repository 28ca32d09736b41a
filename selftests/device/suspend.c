// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Suspending the machine, and waking it. */
#include "fixture.h"

/* The kernel will not sleep for less than 2 s, and takes time to get there. */
#define SHORTEST_LEAD (4 * SECOND)
#define LONGEST_LEAD (32 * SECOND)

/* To a millisecond, even if this thread is held up between two readings. */
static __u64 time_asleep(void)
{
	__u64 awake, total;

	do {
		awake = now(CLOCK_MONOTONIC);
		total = now(CLOCK_BOOTTIME);
	} while (now(CLOCK_MONOTONIC) - awake > MS);
	return total - awake;
}

/* Suspend, and say if it slept, with the real-time clock set within the range. */
static bool slept_until(__u64 earliest, __u64 latest, __u64 lead)
{
	__u64 alarm = 0, asleep = time_asleep();

	trace("alarmtimer:alarmtimer_suspend");
	if (!suspend(lead / SECOND + 5))
		alarm = number_after(read_text(TRACE), "expires:");
	trace("");
	return alarm >= earliest && alarm <= latest &&
	       time_asleep() > asleep + SECOND / 2;
}

/* A loaded host may be too slow to get to sleep in time, and gets longer. */
static void with_growing_lead(bool (*attempt)(__u64 lead))
{
	for (__u64 lead = SHORTEST_LEAD; !attempt(lead); lead *= 2)
		REQUIRE(lead < LONGEST_LEAD);
}

static bool sleep_among_others(__u64 lead)
{
	int waking = CREATE(.clock = CLOCK_BOOTTIME,
			    .flags = KTRIGGER_SCHEDULE_WAKE);
	int paused = CREATE(.clock = CLOCK_BOOTTIME,
			    .flags = KTRIGGER_SCHEDULE_WAKE);
	int boottime = CREATE(.clock = CLOCK_BOOTTIME);
	int monotonic = CREATE(.clock = CLOCK_MONOTONIC);
	__u64 due = now(CLOCK_BOOTTIME) + lead;
	__u64 id = ADD(monotonic, .deadline = HOUR, .flags = KTRIGGER_RELATIVE);
	__u64 unmoved = info_of(monotonic, id).due;
	bool slept;

	/* None of these may wake the machine: nor may the split of the crowd. */
	REQUIRE(!cancel(waking, ADD(waking, .deadline = due - 3)));
	REQUIRE(!call(paused, KTRIGGER_IOC_PAUSE, NULL));
	ADD(paused, .deadline = due - 2);
	ADD(boottime, .deadline = due - 1);
	ADD(waking, .cookie = 7, .deadline = PAST, .period = MS, .count = 2);
	fill(waking, 20000, due, 1009, NULL);

	slept = slept_until(due, due, lead);
	if (slept) {
		REQUIRE(take(boottime).due == due - 1);
		REQUIRE(now(CLOCK_BOOTTIME) >= due - 1);
		REQUIRE(take(waking).cookie == 7);
		take_in_order(waking, 0, 20000);
		REQUIRE(info_of(monotonic, id).due == unmoved);
		REQUIRE(status_of(monotonic).now <
			now(CLOCK_BOOTTIME) - SECOND / 2);
	}
	close(waking);
	close(paused);
	return slept;
}

TEST_F(device, wakes_for_the_next_firing_though_one_is_unread)
{
	with_growing_lead(sleep_among_others);
}

/* The only trigger is overdue and unread, but its next period must wake. */
static bool sleep_on_an_unread_period(__u64 lead)
{
	int fd = CREATE(.clock = CLOCK_REALTIME,
			.flags = KTRIGGER_SCHEDULE_WAKE);
	__u64 due = now(CLOCK_REALTIME) + lead;
	bool slept;

	ADD(fd, .deadline = due - HOUR, .period = HOUR);
	slept = slept_until(due, due, lead);
	WAIT_FOR(now(CLOCK_REALTIME) >= due);
	REQUIRE(take(fd).missed == 1);
	close(fd);
	return slept;
}

TEST_F(device, wakes_for_the_next_period_of_an_unread_trigger)
{
	with_growing_lead(sleep_on_an_unread_period);
}

static bool sleep_on_a_signal(__u64 lead)
{
	int fd = CREATE(.clock = CLOCK_REALTIME, .slack = MS,
			.flags = KTRIGGER_SCHEDULE_WAKE |
				 KTRIGGER_SCHEDULE_SIGNAL);
	__u64 due = now(CLOCK_REALTIME) + lead;
	int event = new_eventfd();
	bool slept;

	ADD(fd, .cookie = event, .deadline = due);
	slept = slept_until(due, due + MS, lead);
	WAIT_FOR(signals(event));
	close(fd);
	return slept;
}

TEST_F(device, wakes_to_signal)
{
	with_growing_lead(sleep_on_a_signal);
}

TEST_F(device, stays_up_for_a_firing_that_is_near)
{
	int fd = CREATE(.clock = CLOCK_BOOTTIME,
			.flags = KTRIGGER_SCHEDULE_WAKE);
	__u64 asleep = time_asleep();

	/* However long the way down takes, a period is less than 1 s ahead. */
	ADD(fd, .period = SECOND);
	EXPECT_EQ(-EBUSY, write_text("/sys/power/state", "mem"));
	EXPECT_GT(asleep + SECOND / 2, time_asleep());
}

TEST_HARNESS_MAIN
