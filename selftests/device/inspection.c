// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Seeing inside from elsewhere: fdinfo and tracepoints. */
#include "fixture.h"

static const char *fdinfo_of(int fd)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", fd);
	return read_text(path);
}

static __u64 counter(int fd, const char *key)
{
	return number_after(fdinfo_of(fd), key);
}

static int occurrences(const char *text, const char *word)
{
	int count = 0;

	for (; (text = strstr(text, word)); text++)
		count++;
	return count;
}

TEST_F(device, fdinfo_shows_the_counters)
{
	int fd = CREATE(.name = "jobs", .clock = CLOCK_TAI);
	struct reader reader;

	fill(fd, 3, FAR, 1, NULL);
	ADD(fd, .deadline = PAST, .period = 1, .count = 8);
	take(fd);
	start_reader(&reader, fd);
	ADD(fd, .deadline = HOUR, .flags = KTRIGGER_RELATIVE);
	step_clock(HOUR);
	join_reader(&reader);

	EXPECT_NE(NULL, strstr(fdinfo_of(fd), "ktrigger-name:\tjobs\n"));
	EXPECT_EQ(CLOCK_TAI, counter(fd, "ktrigger-clock:"));
	EXPECT_EQ(3, counter(fd, "ktrigger-live:"));
	EXPECT_EQ(2, counter(fd, "ktrigger-fired:"));
	EXPECT_EQ(7, counter(fd, "ktrigger-missed:"));
	EXPECT_LT(0, counter(fd, "ktrigger-wakeups:"));
	EXPECT_EQ(status_of(fd).wakeups, counter(fd, "ktrigger-wakeups:"));
	EXPECT_EQ(status_of(fd).memory, counter(fd, "ktrigger-memory:"));
}

TEST_F(device, fdinfo_without_a_schedule)
{
	EXPECT_EQ(NULL, strstr(fdinfo_of(open_device()), "ktrigger-"));
	ADD(self->fd, .deadline = FAR);
	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_DESTROY, NULL));
	EXPECT_EQ(NULL, strstr(fdinfo_of(self->fd), "ktrigger-live:\t1"));
}

TEST_F(device, tracepoints)
{
	int signalling = create_signalling();
	int event = new_eventfd();
	const char *text;

	trace("ktrigger:*");
	fill(self->fd, 500, 500 * 1009, -1009, NULL);
	EXPECT_EQ(-EINVAL, TRY_ADD(self->fd, .count = 1));
	for (int i = 0; i < 100; i++)
		take(self->fd);
	ADD(signalling, .cookie = event);
	WAIT_FOR(!status_of(signalling).live);

	text = read_text(TRACE);
	EXPECT_EQ(501, occurrences(text, " ktrigger_add: "));
	EXPECT_EQ(101, occurrences(text, " ktrigger_fire: "));
	EXPECT_LT(0, occurrences(text, " ktrigger_split: "));
	trace("");
}

TEST_HARNESS_MAIN
