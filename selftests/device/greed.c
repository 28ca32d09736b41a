// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Alice takes all that the default limits allow, and Bob's firings stay on
 * time. It runs in a counted guest, whose clock the host cannot disturb.
 */
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "fixture.h"

#define CGROUP "/sys/fs/cgroup/alice"
#define CHUNK 256

/* Bob is an ordinary process, who may wait out another's turn on the CPU. */
#define ON_TIME (20 * MS)
#define WATCHED (SECOND / 4)

static __u64 limit(const char *name)
{
	char path[64];

	sprintf(path, "/sys/module/ktrigger/parameters/user_%s", name);
	return atoll(read_text(path));
}

/* Add @count of @item a nanosecond apart. Returns the errno that stopped it. */
static int add_many(int fd, struct ktrigger_add item, __u64 count)
{
	struct ktrigger_add items[CHUNK];
	__u64 ids[CHUNK];
	struct ktrigger_batch batch = { .items = POINTER(items),
					.ids = POINTER(ids) };

	for (; count && !batch.error; count -= batch.count) {
		batch.count = MIN(count, CHUNK);
		for (__u32 i = 0; i < batch.count; i++, item.deadline++)
			items[i] = item;
		REQUIRE(call(fd, KTRIGGER_IOC_ADD, &batch) == (int)batch.count);
	}
	return batch.error;
}

/* Fill schedule after schedule, until some limit is reached. */
static void take_everything(__u32 flags, struct ktrigger_add item, __u64 each)
{
	int fd;

	do
		fd = CREATE(.clock = CLOCK_REALTIME, .flags = flags);
	while (fd >= 0 && !add_many(fd, item, each));
}

static __u64 lateness(int fd, int event)
{
	__u64 due = now(CLOCK_MONOTONIC) + MS;

	ADD(fd, .cookie = event, .deadline = due);
	if (event) {
		REQUIRE(poll(&(struct pollfd){ event, POLLIN, 0 }, 1, -1) == 1);
		REQUIRE(signals(event) == 1);
	} else {
		take(fd);
	}
	return now(CLOCK_MONOTONIC) - due;
}

/* Bob's worst lateness, read or signalled, from just before FAR comes. */
static __u64 watch_bob(void)
{
	__u64 end, read = 0, signalled = 0;
	int queue, signalling, event = new_eventfd();

	step_clock(FAR - WATCHED / 8 - now(CLOCK_REALTIME));
	end = now(CLOCK_MONOTONIC) + WATCHED;
	become(BOB);
	queue = CREATE(.clock = CLOCK_MONOTONIC);
	signalling = CREATE(.clock = CLOCK_MONOTONIC,
			    .flags = KTRIGGER_SCHEDULE_SIGNAL);
	while (now(CLOCK_MONOTONIC) < end) {
		__u64 late = lateness(queue, 0);

		read = MAX(read, late);
		late = lateness(signalling, event);
		signalled = MAX(signalled, late);
	}
	become(0);
	printf("# at worst %llu us late to read, %llu us to be signalled\n",
	       read / 1000, signalled / 1000);
	return MAX(read, signalled);
}

/* Alice does @prepare in her cgroup, and then @carry_on while Bob is watched. */
static __u64 beside_alice(void (*prepare)(void), void (*carry_on)(void))
{
	int ready = eventfd(0, 0);
	eventfd_t count;
	pid_t alice;
	__u64 worst;

	REQUIRE(!write_text("/sys/fs/cgroup/cgroup.subtree_control",
			    "+memory"));
	REQUIRE(!mkdir(CGROUP, 0755));
	write_number(CGROUP "/memory.max", 512 << 20);
	alice = spawn();
	if (!alice) {
		REQUIRE(!setrlimit(RLIMIT_NOFILE,
				   &(struct rlimit){ 8192, 8192 }));
		REQUIRE(!write_text(CGROUP "/cgroup.procs", "0"));
		become(ALICE);
		prepare();
		REQUIRE(!eventfd_write(ready, 1));
		for (;;)
			carry_on();
	}
	REQUIRE(!eventfd_read(ready, &count));
	worst = watch_bob();

	REQUIRE(!kill(alice, SIGKILL) && reap(alice) == SIGKILL);
	REQUIRE(!rmdir(CGROUP));
	REQUIRE(!number_after(read_text("/proc/vmstat"), "oom_kill "));
	return worst;
}

static void sleep_on(void)
{
	pause();
}

static __u64 even_share(void)
{
	return limit("triggers") / limit("schedules");
}

static void signal_bursts(void)
{
	take_everything(KTRIGGER_SCHEDULE_SIGNAL,
			(struct ktrigger_add){ .cookie = new_eventfd(),
					       .deadline = FAR },
			even_share());
}

TEST_F(device, bursts_of_signals_on_every_schedule)
{
	EXPECT_GT(ON_TIME, beside_alice(signal_bursts, sleep_on));
}

static void unread_bursts(void)
{
	take_everything(0, (struct ktrigger_add){ .deadline = FAR },
			8 * even_share());
}

TEST_F(device, bursts_to_split_on_many_schedules)
{
	EXPECT_GT(ON_TIME, beside_alice(unread_bursts, sleep_on));
}

/* A signal visits each of its eventfd's watchers. */
static void watched_periods(void)
{
	struct epoll_event interest = { .events = EPOLLIN };
	int event = new_eventfd();

	for (int i = 0; i < 4000; i++)
		REQUIRE(!epoll_ctl(epoll_create1(0), EPOLL_CTL_ADD, event,
				   &interest));
	take_everything(KTRIGGER_SCHEDULE_SIGNAL,
			(struct ktrigger_add){ .cookie = event,
					       .deadline = FAR,
					       .period = SECOND / 10 },
			limit("rate") / 100);
}

TEST_F(device, full_rate_on_an_eventfd_with_many_watchers)
{
	EXPECT_GT(ON_TIME, beside_alice(watched_periods, sleep_on));
}

static int busy;

static void nanosecond_periods(void)
{
	busy = CREATE(.clock = CLOCK_REALTIME);
	REQUIRE(add_many(busy, (struct ktrigger_add){ .period = 1 }, -1) ==
		-EDQUOT);
}

static void read_on(void)
{
	static struct ktrigger_firing firings[1 << 16];

	REQUIRE(read(busy, firings, sizeof(firings)) > 0);
}

TEST_F(device, overdue_nanosecond_periods_read_without_end)
{
	EXPECT_GT(ON_TIME, beside_alice(nanosecond_periods, read_on));
}

TEST_HARNESS_MAIN
