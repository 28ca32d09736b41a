// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The calls that race in the stress test. */
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include "racer.h"

#define THREADS 3
#define MOST_PER_ADD 300

static const struct ktrigger_config configs[QUEUES] = {
	{ .clock = CLOCK_MONOTONIC },
	{ .clock = CLOCK_REALTIME, .name = "realtime" },
	{ .clock = CLOCK_BOOTTIME, .name = "boottime", .slack = MS },
	{ .clock = CLOCK_TAI, .name = "tai" },
};

struct arena *arena;

void open_arena(void)
{
	for (int queue = 0; queue < QUEUES; queue++)
		arena->queues[queue] = create(configs[queue]);
	arena->signalling = CREATE(.clock = CLOCK_MONOTONIC,
				   .flags = KTRIGGER_SCHEDULE_SIGNAL);
	REQUIRE(!socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0,
			    arena->post));
}

static __u64 some_deadline(int queue)
{
	static const __u64 spans[] = { 1000, MS, 30 * MS, 30 * MS, SECOND };
	__u64 time = now(configs[queue].clock);

	if (!roll(20))
		return time + HOUR + roll(SECOND);
	return time - MS / 10 + roll(spans[roll(ARRAY_SIZE(spans))]);
}

static void add_some(int queue)
{
	__u32 count = 1 + (roll(8) ? roll(4) : roll(MOST_PER_ADD));
	struct ktrigger_add items[MOST_PER_ADD] = {};
	__u64 ids[MOST_PER_ADD], near = some_deadline(queue);
	long first = new_entries(count);

	if (first < 0)
		return;
	for (__u32 i = 0; i < count; i++) {
		struct entry *entry = entry_of(first + i);

		items[i].cookie = first + i;
		items[i].deadline = near + roll(2) * roll(MS);
		if (!roll(4)) {
			items[i].period = 1 + roll(2) * roll(5 * MS);
			items[i].count = 1 + roll(MOST_PERIODS);
		}
		entry->schedule = queue;
		entry->deadline = items[i].deadline;
		entry->period = items[i].period;
		entry->periods = items[i].count ?: 1;
	}
	for (__u32 done = 0; done < count;) {
		struct ktrigger_batch batch = { .items = POINTER(items + done),
						.ids = POINTER(ids + done),
						.count = count - done };
		int taken = call(arena->queues[queue], KTRIGGER_IOC_ADD,
				 &batch);

		REQUIRE(taken > 0 && !batch.error);
		for (; taken > 0; taken--, done++) {
			entry_of(first + done)->id = ids[done];
			entry_of(first + done)->settled = true;
		}
	}
}

static void edit_one(int unused __attribute__((unused)))
{
	struct entry *entry = hold_entry();
	int fd, error;

	if (!entry)
		return;
	fd = arena->queues[entry->schedule];
	if (entry->period || !roll(3)) {
		error = cancel(fd, entry->id);
		REQUIRE(error || !entry->cancelled);
		entry->cancelled |= !error;
	} else {
		entry->moving_to = some_deadline(entry->schedule);
		error = MOVE(fd, .id = entry->id, .deadline = entry->moving_to);
		if (!error)
			entry->deadline = entry->moving_to;
	}
	REQUIRE(!error || error == -ENOENT);
	entry->settled = true;
}

long read_queue(int queue, int flags)
{
	clockid_t clock = configs[queue].clock;
	struct ktrigger_firing *firings = journal_room();
	struct iovec buffer = { firings,
				(1 + roll(MOST_PER_READ)) * sizeof(*firings) };
	__u64 back = arena->back_done, latest;
	long size =
		result(preadv2(arena->queues[queue], &buffer, 1, -1, flags));

	REQUIRE(size > 0 || size == -EAGAIN || size == -EINTR);
	if (size < 0)
		return size;

	/* Never early: the clock was no later than this during the read. */
	latest = now(clock);
	if (clock == CLOCK_REALTIME || clock == CLOCK_TAI)
		latest += arena->back_begun - back;
	for (size_t i = 0; i < size / sizeof(*firings); i++) {
		const struct entry *entry = entry_of(firings[i].cookie);

		REQUIRE(entry->schedule == queue);
		REQUIRE(firings[i].due + firings[i].missed * entry->period <=
			latest);
	}
	journal_advance(size / sizeof(*firings));
	return size;
}

static void read_some(int queue)
{
	read_queue(queue, roll(4) ? 0 : RWF_NOWAIT);
}

static void watch(int queue)
{
	struct epoll_event event = { .events = EPOLLIN | roll(2) * EPOLLET };
	struct ktrigger_notify notify = { .fd = new_eventfd() };
	int fd = arena->queues[queue], epoll = epoll_create1(0);

	REQUIRE(!epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event));
	REQUIRE(!call(fd, KTRIGGER_IOC_NOTIFY, &notify));
	if (epoll_wait(epoll, &event, 1, 1) > 0)
		REQUIRE(event.events == EPOLLIN);
	close(notify.fd);
	close(epoll);
}

static void inspect(int queue)
{
	struct ktrigger_info infos[40];
	struct ktrigger_list list = { POINTER(infos), ARRAY_SIZE(infos), 0 };
	struct ktrigger_buckets buckets;
	struct ktrigger_status next = {};
	int fd = arena->queues[queue];
	int count = call(fd, KTRIGGER_IOC_LIST, &list);

	REQUIRE(count >= 0);
	while (count--)
		REQUIRE(entry_of(infos[count].cookie)->schedule == queue);
	REQUIRE(status_of(fd).config.clock == configs[queue].clock);
	REQUIRE(!call(fd, KTRIGGER_IOC_BUCKETS, &buckets));
	while (!call(fd, KTRIGGER_IOC_NEXT_SCHEDULE, &next))
		;
}

static void pause_briefly(int queue)
{
	int fd = roll(4) ? arena->queues[queue] : arena->signalling;

	REQUIRE(!call(fd, KTRIGGER_IOC_PAUSE, NULL));
	sched_yield();
	REQUIRE(!call(fd, KTRIGGER_IOC_RESUME, NULL));
}

/* An eventfd of this call's own is signalled once, or the cancel succeeds. */
static void signal_once(int unused __attribute__((unused)))
{
	__u64 due = now(CLOCK_MONOTONIC) + roll(2 * MS);
	int event = new_eventfd();
	__u64 id = ADD(arena->signalling, .cookie = event, .deadline = due);
	int error = -ENOENT;

	usleep(roll(2) * roll(2000));
	if (roll(2))
		error = cancel(arena->signalling, id);
	if (error) {
		__u64 count;

		REQUIRE(error == -ENOENT);
		WAIT_FOR((count = signals(event)));
		REQUIRE(count == 1 && now(CLOCK_MONOTONIC) >= due);
	}
	REQUIRE(!signals(event));
	close(event);
}

/* Use a schedule that anyone may destroy at any time. */
static void use_doomed(int queue)
{
	int fd = CREATE(.name = "doomed", .clock = configs[queue].clock,
			.flags = roll(2) * KTRIGGER_SCHEDULE_SIGNAL);
	int event = new_eventfd(), error = 0;

	if (fd == -EEXIST)
		fd = open_named(0, "doomed", READ_WRITE);
	REQUIRE(fd >= 0 || fd == -ENOENT);
	for (int left = roll(60); fd >= 0 && !error && left; left--)
		error = TRY_ADD(fd, .cookie = event, .deadline = roll(5 * MS),
				.period = roll(2) * SECOND,
				.flags = KTRIGGER_RELATIVE);
	if (fd >= 0 && !error && !roll(3))
		error = call(fd, KTRIGGER_IOC_DESTROY, NULL);
	REQUIRE(!error || error == -ENODEV);
	close(event);
	close(fd);
}

/* Close a descriptor under the calls that other threads are making on it. */
static void replace_descriptor(int queue, int fd)
{
	REQUIRE(dup2(fd, arena->queues[queue]) >= 0);
	close(fd);
}

static void reopen(int queue)
{
	int fd;

	if (!configs[queue].name[0])
		return;
	fd = open_named(0, configs[queue].name, READ_WRITE);
	REQUIRE(!fcntl(fd, F_SETFL, roll(2) * O_NONBLOCK));
	replace_descriptor(queue, fd);
}

/* Post a descriptor, or take one that some racer has posted. */
static void pass_descriptor(int queue)
{
	union {
		char space[CMSG_SPACE(sizeof(int))];
		struct cmsghdr header;
	} control = { .header = { CMSG_LEN(sizeof(int)), SOL_SOCKET,
				  SCM_RIGHTS } };
	struct iovec text = { &queue, sizeof(queue) };
	struct msghdr message = { .msg_iov = &text,
				  .msg_iovlen = 1,
				  .msg_control = &control,
				  .msg_controllen = sizeof(control) };
	int fd = arena->queues[queue];

	if (roll(2)) {
		memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
		REQUIRE(sendmsg(arena->post[0], &message, 0) > 0 ||
			errno == EAGAIN);
	} else if (recvmsg(arena->post[1], &message, 0) > 0) {
		memcpy(&fd, CMSG_DATA(&control.header), sizeof(fd));
		replace_descriptor(queue, fd);
	}
}

static void act(void);

static void act_in_a_child(int unused __attribute__((unused)))
{
	pid_t child = fork();
	int status;

	REQUIRE(child >= 0);
	if (!child) {
		leave_journal();
		act();
		_exit(0);
	}
	REQUIRE(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child);
	REQUIRE(!status || status == SIGKILL);
}

static const struct {
	__u32 percent;
	void (*run)(int queue);
} actions[] = {
	{ 22, add_some },	{ 32, edit_one },      { 27, read_some },
	{ 3, watch },		{ 2, inspect },	       { 2, pause_briefly },
	{ 3, signal_once },	{ 2, use_doomed },     { 2, reopen },
	{ 4, pass_descriptor }, { 1, act_in_a_child },
};

static void act(void)
{
	__u32 choice = roll(100);
	size_t i = 0;

	for (; choice >= actions[i].percent; i++)
		choice -= actions[i].percent;
	actions[i].run(roll(QUEUES));
	arena->calls++;
}

static _Noreturn void *act_for_ever(void *first_seed)
{
	seed = (uintptr_t)first_seed;
	for (;;)
		act();
}

void race(void)
{
	pthread_t thread;

	for (int i = 1; i < THREADS; i++)
		REQUIRE(!pthread_create(&thread, NULL, act_for_ever,
					(void *)(uintptr_t)rand_r(&seed)));
	act_for_ever((void *)(uintptr_t)rand_r(&seed));
}
