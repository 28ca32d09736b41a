// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Schedules whose triggers signal eventfds, with nobody reading. */
#include "fixture.h"

static void await_signals(int event, __u64 expected)
{
	__u64 total = 0;

	WAIT_FOR((total += signals(event)) >= expected);
	REQUIRE(total == expected);
}

/* Signals keep their order, so whatever was due has been served after this. */
static void settle(int fd)
{
	int event = new_eventfd();

	ADD(fd, .cookie = event, .flags = KTRIGGER_RELATIVE);
	await_signals(event, 1);
	close(event);
}

TEST_F(device, each_trigger_signals_its_own_eventfd)
{
	int near = new_eventfd(), far = new_eventfd();
	int fd = create_signalling();
	__u64 due = now(CLOCK_REALTIME) + 20 * MS;
	__u64 far_id = ADD(fd, .cookie = far, .deadline = FAR);
	__u64 near_id = ADD(fd, .cookie = near, .deadline = due);

	await_signals(near, 1);
	EXPECT_LE(due, now(CLOCK_REALTIME));
	EXPECT_EQ(0, signals(far));
	EXPECT_EQ(-ENOENT, cancel(fd, near_id));
	/* The kernel's pointer to the eventfd must not show. */
	EXPECT_EQ(0, info_of(fd, far_id).cookie);

	ASSERT_EQ(0, MOVE(fd, .id = far_id, .deadline = PAST));
	await_signals(far, 1);
	EXPECT_EQ(2, status_of(fd).fired);
}

TEST_F(device, list_hides_the_eventfd)
{
	struct ktrigger_info info = { .cookie = POISON };
	struct ktrigger_list list = { .items = POINTER(&info), .capacity = 1 };
	int fd = create_signalling();

	ADD(fd, .cookie = new_eventfd(), .deadline = FAR);
	ASSERT_EQ(1, call(fd, KTRIGGER_IOC_LIST, &list));
	EXPECT_EQ(0, info.cookie);
}

TEST_F(device, nothing_can_be_read)
{
	int fd = create_signalling();

	EXPECT_EQ(-EOPNOTSUPP, try_take(fd));
	EXPECT_EQ(POLLERR, events(fd));
}

TEST_F(device, cookie_must_be_an_eventfd)
{
	int fd = create_signalling();

	EXPECT_EQ(-EINVAL, TRY_ADD(fd, .cookie = fd));
	EXPECT_EQ(-EBADF, TRY_ADD(fd, .cookie = 999));
	EXPECT_EQ(-EBADF, TRY_ADD(fd, .cookie = -1));
	EXPECT_EQ(-EBADF, TRY_ADD(fd, .cookie = 1ULL << 32 | new_eventfd()));
	EXPECT_EQ(0, status_of(fd).live);
}

TEST_F(device, many_triggers_share_eventfds)
{
	static struct ktrigger_add items[9000];
	static __u64 ids[9000];
	struct ktrigger_batch batch = { POINTER(items), POINTER(ids), 0, 9000,
					0 };
	int shared[] = { new_eventfd(), new_eventfd() };
	int fd = create_signalling();

	for (int i = 0; i < 9000; i++)
		items[i] = (struct ktrigger_add){ .cookie = shared[i % 3 / 2],
						  .deadline = i * 7919 % 9000 *
							      1000,
						  .flags = KTRIGGER_RELATIVE };
	ASSERT_EQ(9000, call(fd, KTRIGGER_IOC_ADD, &batch));
	await_signals(shared[0], 6000);
	await_signals(shared[1], 3000);
	EXPECT_EQ(0, status_of(fd).live);
}

TEST_F(device, missed_periods_add_nothing)
{
	int event = new_eventfd();
	int fd = create_signalling();
	struct ktrigger_status status;

	ADD(fd, .cookie = event, .deadline = PAST, .period = SECOND,
	    .count = 10);
	await_signals(event, 1);
	EXPECT_EQ(9, status_of(fd).missed);

	ADD(fd, .cookie = event, .period = 2 * MS, .count = 20,
	    .flags = KTRIGGER_RELATIVE);
	WAIT_FOR(!status_of(fd).live);
	status = status_of(fd);
	EXPECT_EQ(30, status.fired + status.missed);
	EXPECT_EQ(status.fired - 1, signals(event));
}

TEST_F(device, no_signal_follows_a_cancel)
{
	int event = new_eventfd();
	int fd = create_signalling();

	for (int round = 0; round < 20; round++) {
		__u64 id = ADD(fd, .cookie = event, .period = MS / 5);

		WAIT_FOR(signals(event));
		ASSERT_EQ(0, cancel(fd, id));
		signals(event);
		settle(fd);
		ASSERT_EQ(0, signals(event));
	}
}

TEST_F(device, kept_trigger_keeps_its_eventfd)
{
	int event = new_eventfd(), given = dup(event);
	int fd = create_signalling();
	__u64 id = ADD(fd, .cookie = given,
		       .flags = KTRIGGER_IDLE | KTRIGGER_KEEP);

	/* The descriptor's number now means another eventfd. */
	ASSERT_EQ(given, dup2(new_eventfd(), given));
	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(0, MOVE(fd, .id = id, .deadline = PAST));
		await_signals(event, 1);
	}
	EXPECT_EQ(0, signals(given));
}

TEST_F(device, pause_withholds_signals)
{
	int event = new_eventfd();
	int fd = create_signalling();

	ASSERT_EQ(0, call(fd, KTRIGGER_IOC_PAUSE, NULL));
	ADD(fd, .cookie = event, .deadline = PAST);
	settle(create_signalling());
	EXPECT_EQ(0, signals(event));
	ASSERT_EQ(0, call(fd, KTRIGGER_IOC_RESUME, NULL));
	await_signals(event, 1);
}

TEST_F(device, named_schedule_signals_with_no_file_open)
{
	int fd = CREATE(.name = "bell", .flags = KTRIGGER_SCHEDULE_SIGNAL);
	int event = new_eventfd();

	ADD(fd, .cookie = event, .period = 2 * MS);
	close(fd);
	signals(event);
	WAIT_FOR(signals(event));
}

TEST_F(device, full_eventfd_blocks_nothing)
{
	int full = eventfd(0, 0);
	int fd = create_signalling();

	ASSERT_EQ(0, eventfd_write(full, UINT64_MAX - 1));
	ADD(fd, .cookie = full, .deadline = PAST);
	settle(fd);
	EXPECT_EQ(0, status_of(fd).live);
}

TEST_F(device, follows_clock_steps)
{
	int once = new_eventfd(), hourly = new_eventfd();
	int fd = create_signalling();
	__u64 due = now(CLOCK_REALTIME) + HOUR;

	ADD(fd, .cookie = once, .deadline = due);
	ADD(fd, .cookie = hourly, .deadline = due, .period = HOUR);
	step_clock(-YEAR);
	settle(fd);
	EXPECT_EQ(0, signals(once));

	step_clock(2 * YEAR + HOUR / 2);
	await_signals(once, 1);
	await_signals(hourly, 1);
	EXPECT_EQ(YEAR / HOUR - 1, status_of(fd).missed);

	step_clock(-(YEAR + HOUR / 2));
	settle(fd);
	EXPECT_EQ(0, signals(hourly));
}

/* The kernel numbers eventfds, and reuses the lowest number that is free. */
static long lowest_free_eventfd(void)
{
	int event = new_eventfd();
	char path[32];
	long number;

	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", event);
	number = number_after(read_text(path), "eventfd-id:");
	close(event);
	return number;
}

TEST_F(device, every_end_releases_the_eventfd)
{
	long before = lowest_free_eventfd();
	int destroyed = create_signalling(), closed = create_signalling();
	int fd = create_signalling();
	int event = new_eventfd();
	struct ktrigger_notify notify = { .fd = event };

	ADD(fd, .cookie = event, .deadline = PAST);
	ADD(fd, .cookie = event, .period = SECOND, .count = 2);
	EXPECT_EQ(0, cancel(fd, ADD(fd, .cookie = event, .deadline = FAR)));
	EXPECT_EQ(-EINVAL, TRY_ADD(fd, .cookie = event, .count = 1));
	EXPECT_EQ(-EBUSY, TRY_ADD(fd, .cookie = event, .period = 1));
	ADD(destroyed, .cookie = event, .flags = KTRIGGER_IDLE);
	ADD(closed, .cookie = event, .deadline = FAR);
	ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_NOTIFY, &notify));
	close(event);
	EXPECT_NE(before, lowest_free_eventfd());

	ASSERT_EQ(0, call(destroyed, KTRIGGER_IOC_DESTROY, NULL));
	close(closed);
	close(self->fd);
	WAIT_FOR(lowest_free_eventfd() == before);
}

TEST_HARNESS_MAIN
