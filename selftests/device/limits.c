// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each limit refuses with its own errno, and spares what came before. */
#include "fixture.h"

#define MIB (1 << 20)

/* Add due triggers until one is refused with @error; returns how many fit. */
static __u64 fill_until(int fd, int error)
{
	struct ktrigger_add items[100] = {};
	__u64 ids[100];
	struct ktrigger_batch batch = { POINTER(items), POINTER(ids), 0, 100,
					0 };
	__u64 added = 0;

	while (!batch.error) {
		for (int i = 0; i < 100; i++)
			items[i].cookie = added + i;
		REQUIRE(call(fd, KTRIGGER_IOC_ADD, &batch) == 100);
		for (int i = 0; i < 100; i++)
			added += !!ids[i];
	}
	errno = -batch.error;
	REQUIRE(batch.error == error);
	REQUIRE(status_of(fd).live == added);
	return added;
}

TEST_F(device, user_holds_a_million_by_default)
{
	become(ALICE);
	self->fd = CREATE(.clock = CLOCK_MONOTONIC);
	fill(self->fd, 1000000, FAR, 1, NULL);
	EXPECT_EQ(1000000, status_of(self->fd).live);
}

TEST_F(device, triggers_of_one_owner)
{
	set_limit("user_triggers", 1050);
	set_limit("root_triggers", 2050);
	for (uid_t uid = 0; uid <= BOB; uid = uid ? uid + 1 : ALICE) {
		__u64 limit = uid ? 1050 : 2050;
		int first, second;
		__u64 id;

		become(uid);
		first = CREATE(.clock = CLOCK_MONOTONIC);
		second = CREATE(.clock = CLOCK_MONOTONIC);
		id = ADD(first, .flags = KTRIGGER_IDLE);
		ASSERT_EQ(limit - 1, fill_until(second, -EDQUOT));
		EXPECT_EQ(-EDQUOT, TRY_ADD(first, .deadline = FAR));
		EXPECT_EQ(0, MOVE(first, .id = id, .deadline = FAR));

		/* Firing, cancelling and closing each make room again. */
		take_in_order(second, 0, limit - 1);
		EXPECT_EQ(0, cancel(first, id));
		EXPECT_EQ(limit, fill_until(first, -EDQUOT));
		close(first);
		EXPECT_EQ(limit, fill_until(second, -EDQUOT));
	}
}

TEST_F(device, triggers_of_all_users)
{
	int alices, bobs;

	set_limit("total_triggers", 1000);
	become(ALICE);
	alices = CREATE(.name = "jobs");
	fill(alices, 700, PAST, 0, NULL);
	become(BOB);
	bobs = CREATE(.name = "jobs");
	EXPECT_EQ(300, fill_until(bobs, -ENOSPC));
	take_in_order(bobs, 0, 300);

	become(0);
	fill(self->fd, 2000, FAR, 0, NULL);
	ASSERT_EQ(0, call(alices, KTRIGGER_IOC_DESTROY, NULL));
	EXPECT_EQ(1000, fill_until(bobs, -ENOSPC));
}

TEST_F(device, guest_spends_the_owners_allowance)
{
	set_limit("user_triggers", 10);
	become(ALICE);
	ASSERT_LE(0, CREATE(.name = "jobs", .mode = 0666));
	become(BOB);
	EXPECT_EQ(10,
		  fill_until(open_named(ALICE, "jobs", READ_WRITE), -EDQUOT));
	EXPECT_EQ(10, fill_until(CREATE(.clock = CLOCK_MONOTONIC), -EDQUOT));
}

TEST_F(device, lowered_limit_drops_nothing)
{
	fill(self->fd, 100, PAST, 0, NULL);
	set_limit("root_triggers", 0);
	set_limit("root_memory", 0);
	EXPECT_GT(0, TRY_ADD(self->fd, .deadline = PAST));
	take_in_order(self->fd, 0, 100);
}

TEST_F(device, schedules)
{
	int named, private;

	set_limit("user_schedules", 2);
	set_limit("total_schedules", 3);
	set_limit("root_schedules", 2);
	become(ALICE);
	private = CREATE(.clock = CLOCK_MONOTONIC);
	close(CREATE(.name = "jobs", .mode = 0600));
	EXPECT_EQ(-EMFILE, CREATE(.name = "more"));
	EXPECT_EQ(-ENOENT, open_named(ALICE, "more", 0));
	named = open_named(ALICE, "jobs", READ_WRITE);
	ASSERT_LE(0, named);

	become(BOB);
	EXPECT_LE(0, CREATE(.clock = CLOCK_MONOTONIC));
	EXPECT_EQ(-ENFILE, CREATE(.clock = CLOCK_MONOTONIC));
	become(0);
	EXPECT_LE(0, CREATE(.clock = CLOCK_MONOTONIC));
	EXPECT_EQ(-EMFILE, CREATE(.clock = CLOCK_MONOTONIC));

	become(ALICE);
	close(private);
	ASSERT_EQ(0, call(named, KTRIGGER_IOC_DESTROY, NULL));
	close(named);
	EXPECT_LE(0, CREATE(.clock = CLOCK_MONOTONIC));
	EXPECT_LE(0, CREATE(.clock = CLOCK_MONOTONIC));
}

static int add_at_rate(int fd, __u64 rate)
{
	return TRY_ADD(fd, .cookie = new_eventfd(), .deadline = FAR,
		       .period = SECOND / rate);
}

TEST_F(device, rate_of_one_owner)
{
	set_limit("user_rate", 100);
	set_limit("root_rate", 100);
	for (uid_t uid = 0; uid <= ALICE; uid += ALICE) {
		int event = new_eventfd();
		__u64 id;
		int fd;

		become(uid);
		fd = create_signalling();
		id = ADD(fd, .cookie = event, .period = SECOND / 50);
		EXPECT_EQ(0, add_at_rate(fd, 50));
		EXPECT_EQ(-EBUSY, add_at_rate(fd, 1));
		EXPECT_EQ(-EBUSY, add_at_rate(create_signalling(), SECOND));
		EXPECT_EQ(-EBUSY,
			  MOVE(fd, .id = id, .deadline = FAR, .period = MS,
			       .flags = KTRIGGER_SET_PERIOD));
		EXPECT_EQ(SECOND / 50, info_of(fd, id).period);
		signals(event);
		WAIT_FOR(signals(event));

		/* Neither one-shots nor periods that a reader pays for count. */
		EXPECT_EQ(0, TRY_ADD(fd, .cookie = event, .deadline = FAR));
		EXPECT_EQ(0, add_at_rate(CREATE(.clock = CLOCK_TAI), SECOND));

		EXPECT_EQ(0, MOVE(fd, .id = id, .period = SECOND / 25,
				  .flags = KTRIGGER_SET_PERIOD));
		EXPECT_EQ(0, add_at_rate(fd, 25));
		EXPECT_EQ(0, cancel(fd, id));
		EXPECT_EQ(0, add_at_rate(fd, 25));
		EXPECT_EQ(-EBUSY, add_at_rate(fd, 1));
	}
}

TEST_F(device, rate_returns_when_a_count_runs_out)
{
	int fd = create_signalling();

	set_limit("root_rate", 100);
	for (__u32 flags = 0; flags <= KTRIGGER_KEEP; flags += KTRIGGER_KEEP) {
		__u64 fired = status_of(fd).fired;

		ADD(fd, .cookie = new_eventfd(), .period = SECOND / 100,
		    .count = 2, .flags = flags);
		WAIT_FOR(status_of(fd).fired > fired);
	}
	EXPECT_EQ(0, add_at_rate(fd, 100));
}

TEST_F(device, slow_periods_add_up)
{
	int fd = create_signalling();
	int event = new_eventfd();
	int added = 0;

	set_limit("root_rate", 1);
	while (added < 100 &&
	       !TRY_ADD(fd, .cookie = event, .period = 10 * SECOND))
		added++;
	EXPECT_EQ(10, added);
}

TEST_F(device, rate_of_all_users)
{
	int alices, bobs;

	set_limit("total_rate", 150);
	become(ALICE);
	alices = create_signalling();
	EXPECT_EQ(0, add_at_rate(alices, 100));
	become(BOB);
	bobs = create_signalling();
	EXPECT_EQ(-EUSERS, add_at_rate(bobs, 100));
	EXPECT_EQ(0, add_at_rate(bobs, 50));
	become(0);
	EXPECT_EQ(0, add_at_rate(create_signalling(), 200));
	close(alices);
	EXPECT_EQ(0, add_at_rate(bobs, 100));
}

static void expect_memory_limit(struct __test_metadata *_metadata,
				const char *limit, uid_t uid)
{
	int fd, another;
	__u64 added;

	set_limit(limit, 2);
	become(uid);
	fd = CREATE(.clock = CLOCK_MONOTONIC);
	added = fill_until(fd, -ENOBUFS);
	EXPECT_LT(MIB, status_of(fd).memory);
	EXPECT_GE(2 * MIB, status_of(fd).memory);
	while ((another = CREATE(.clock = CLOCK_MONOTONIC)) >= 0)
		;
	EXPECT_EQ(-ENOBUFS, another);

	take_in_order(fd, 0, added);
	WAIT_FOR(CREATE(.clock = CLOCK_MONOTONIC) >= 0);
}

TEST_F(device, memory_of_one_user)
{
	expect_memory_limit(_metadata, "user_memory", ALICE);
}

TEST_F(device, memory_of_all_users)
{
	expect_memory_limit(_metadata, "total_memory", ALICE);
}

TEST_F(device, memory_of_root)
{
	expect_memory_limit(_metadata, "root_memory", 0);
}

/* The kernel keeps some 64 bytes for each, once its descriptor is closed. */
TEST_F(device, memory_covers_the_eventfds_that_triggers_hold)
{
	int fd, error = 0;

	set_limit("user_memory", 1);
	become(ALICE);
	fd = create_signalling();
	while (!error) {
		int event = new_eventfd();

		error = TRY_ADD(fd, .cookie = event, .deadline = FAR);
		close(event);
	}
	EXPECT_EQ(-ENOBUFS, error);
	EXPECT_GE(MIB, status_of(fd).memory + 64 * status_of(fd).live);
}

TEST_F(device, only_root_sets_limits)
{
	become(ALICE);
	EXPECT_EQ(-EACCES,
		  result(open("/sys/module/ktrigger/parameters/user_triggers",
			      O_WRONLY)));
}

#define CGROUP "/sys/fs/cgroup/ktrigger-test"

static void enter_cgroup(void)
{
	/* The test's own pages must not be what runs into the limit. */
	REQUIRE(!mlockall(MCL_CURRENT));
	REQUIRE(!write_text("/sys/fs/cgroup/cgroup.subtree_control",
			    "+memory"));
	REQUIRE(!mkdir(CGROUP, 0755));
	REQUIRE(!write_text(CGROUP "/cgroup.procs", "0"));
}

static void leave_cgroup(void)
{
	REQUIRE(!write_text("/sys/fs/cgroup/cgroup.procs", "0"));
	REQUIRE(!rmdir(CGROUP));
}

static __u64 charged(void)
{
	return atoll(read_text(CGROUP "/memory.current"));
}

TEST_F(device, cgroup_is_charged)
{
	enter_cgroup();
	fill(self->fd, 200000, FAR, 1, NULL);
	EXPECT_LE(status_of(self->fd).memory * 9 / 10, charged());
	close(self->fd);
	WAIT_FOR(charged() < 2 * MIB);
	leave_cgroup();
}

TEST_F(device, cgroup_limit_refuses_and_kills_nobody)
{
	int procs = open("/sys/fs/cgroup/cgroup.procs", O_WRONLY);
	int spares[200];
	int error = 0;
	__u64 added, id;

	for (size_t i = 0; i < ARRAY_SIZE(spares); i++)
		spares[i] = open_device();
	enter_cgroup();
	write_number(CGROUP "/memory.max", 4 * MIB);
	added = fill_until(self->fd, -ENOMEM);
	for (size_t i = 0; i < ARRAY_SIZE(spares) && !error; i++)
		error = call(spares[i], KTRIGGER_IOC_CREATE,
			     &(struct ktrigger_config){});

	/* Moving, sorting and firing need no more. */
	id = take(self->fd).id;
	take_in_order(self->fd, 1, added - 1);
	ASSERT_EQ(1, write(procs, "0", 1));
	EXPECT_EQ(-ENOMEM, error);
	EXPECT_EQ(-ENOENT, cancel(self->fd, id));
	leave_cgroup();
}

TEST_HARNESS_MAIN
