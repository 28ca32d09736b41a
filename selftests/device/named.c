// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Schedules that processes share, and that outlive them. */
#include <sys/socket.h>

#include "fixture.h"

#define COUNT 20000

static void *shared_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	REQUIRE(memory != MAP_FAILED);
	return memory;
}

static int open_blocking(const char *name)
{
	int fd = open_named(0, name, KTRIGGER_ACCESS_READ);

	REQUIRE(!fcntl(fd, F_SETFL, 0));
	return fd;
}

TEST_F(device, outlives_its_killed_creator)
{
	pid_t creator = spawn();
	int fd;

	if (!creator) {
		fill(CREATE(.name = "jobs"), COUNT, now(CLOCK_REALTIME), 5003,
		     NULL);
		raise(SIGKILL);
	}
	ASSERT_EQ(SIGKILL, reap(creator));

	fd = open_named(KTRIGGER_SELF, "jobs", KTRIGGER_ACCESS_READ);
	take_in_order(fd, 0, COUNT);
	EXPECT_EQ(-EAGAIN, try_take(fd));
}

/* The reader reads into shared memory, so what it was given outlives it. */
TEST_F(device, killed_reader_takes_only_what_it_read)
{
	volatile struct ktrigger_firing *log =
		shared_memory((COUNT + 50) * sizeof(*log));
	int fd = CREATE(.name = "jobs");
	pid_t reader;
	__u64 given;

	fill(fd, COUNT - 1, now(CLOCK_REALTIME), 10007, NULL);
	reader = spawn();
	if (!reader) {
		char *next = (char *)log;

		for (fd = open_blocking("jobs");;)
			next += read(fd, next, 50 * sizeof(*log));
	}
	WAIT_FOR(log[COUNT / 10].id);
	kill(reader, SIGKILL);
	ASSERT_EQ(SIGKILL, reap(reader));
	ADD(fd, .cookie = COUNT - 1, .deadline = 250 * MS,
	    .flags = KTRIGGER_RELATIVE);

	for (given = 0; log[given].flags; given++)
		ASSERT_EQ(given, log[given].cookie);
	take_in_order(fd, given, COUNT - given);
	EXPECT_EQ(COUNT, status_of(fd).fired);
}

static void count_firings(int fd, atomic_int *deliveries, atomic_int *total)
{
	struct ktrigger_firing firings[7];
	long size;

	while ((size = result(read(fd, firings, sizeof(firings)))) > 0) {
		for (size_t i = 0; i < size / sizeof(*firings); i++)
			deliveries[firings[i].cookie]++;
		*total += size / sizeof(*firings);
	}
	_exit(size != -ENODEV);
}

TEST_F(device, each_firing_goes_to_one_reader)
{
	atomic_int *deliveries = shared_memory(COUNT * sizeof(*deliveries));
	atomic_int *total = shared_memory(sizeof(*total));
	atomic_int *started = shared_memory(sizeof(*started));
	int fd = CREATE(.name = "jobs");
	pid_t readers[4];

	for (int i = 0; i < 4; i++) {
		readers[i] = spawn();
		if (!readers[i]) {
			int own = open_blocking("jobs");

			++*started;
			count_firings(own, deliveries, total);
		}
	}
	WAIT_FOR(*started == 4);
	fill(fd, COUNT, now(CLOCK_REALTIME), 10007, NULL);
	WAIT_FOR(*total >= COUNT);
	ASSERT_EQ(0, call(fd, KTRIGGER_IOC_DESTROY, NULL));
	for (int i = 0; i < 4; i++)
		EXPECT_EQ(0, reap(readers[i]));
	for (int i = 0; i < COUNT; i++)
		ASSERT_EQ(1, (int)deliveries[i]);
}

TEST_F(device, lease_passes_from_a_dead_consumer)
{
	int fd = CREATE(.name = "leases", .clock = CLOCK_BOOTTIME);
	__u64 id = ADD(fd, .cookie = 42, .deadline = PAST, .period = 20 * MS);
	struct ktrigger_firing firing;
	pid_t consumer = spawn();

	if (!consumer) {
		REQUIRE(take(open_blocking("leases")).due == PAST);
		raise(SIGKILL);
	}
	ASSERT_EQ(SIGKILL, reap(consumer));

	firing = take(fd);
	EXPECT_EQ(id, firing.id);
	EXPECT_EQ(42, firing.cookie);
	EXPECT_LT(PAST, firing.due);
	EXPECT_EQ(0, cancel(fd, id));
	EXPECT_EQ(-EAGAIN, try_take(fd));
}

TEST_F(device, pause_outlives_the_file_that_asked)
{
	int fd = CREATE(.name = "jobs");

	ADD(fd, .deadline = PAST);
	ASSERT_EQ(0, call(fd, KTRIGGER_IOC_PAUSE, NULL));
	close(fd);

	fd = open_named(0, "jobs", KTRIGGER_ACCESS_READ);
	EXPECT_EQ(-EAGAIN, try_take(fd));
	ASSERT_EQ(0, call(open_named(0, "jobs", 0), KTRIGGER_IOC_RESUME, NULL));
	EXPECT_EQ(PAST, take(fd).due);
}

/* Between any two calls a firing is read, and another trigger comes. */
TEST_F(device, listing_a_million_amid_firings)
{
	static struct ktrigger_info room[4096];
	static unsigned char seen[1000000];
	struct ktrigger_list list = { POINTER(room), ARRAY_SIZE(room), 0 };
	int fd = CREATE(.name = "big");
	int count;

	fill(fd, sizeof(seen), FAR, 1009, NULL);
	EXPECT_GE(64 * sizeof(seen), status_of(fd).memory);
	while ((count = call(fd, KTRIGGER_IOC_LIST, &list)) > 0) {
		__u64 id = ADD(fd, .deadline = PAST);

		for (int i = 0; i < count; i++) {
			REQUIRE(room[i].due == FAR + room[i].cookie * 1009);
			seen[room[i].cookie]++;
		}
		ASSERT_EQ(id, take(fd).id);
	}
	EXPECT_EQ(0, count);
	for (size_t i = 0; i < sizeof(seen); i++)
		REQUIRE(seen[i] == 1);
}

TEST_F(device, private_schedule_is_inherited)
{
	pid_t child;

	ADD(self->fd, .cookie = 1, .deadline = PAST);
	child = spawn();
	if (!child) {
		REQUIRE(take(self->fd).cookie == 1);
		ADD(self->fd, .cookie = 2, .deadline = PAST);
		_exit(0);
	}
	ASSERT_EQ(0, reap(child));
	EXPECT_EQ(2, take(self->fd).cookie);
}

TEST_F(device, private_schedule_lives_on_in_a_socket)
{
	union {
		struct cmsghdr header;
		char room[CMSG_SPACE(sizeof(int))];
	} control = { .header = { .cmsg_len = CMSG_LEN(sizeof(int)),
				  .cmsg_level = SOL_SOCKET,
				  .cmsg_type = SCM_RIGHTS } };
	struct msghdr message = { .msg_control = &control,
				  .msg_controllen = sizeof(control) };
	__u64 id = ADD(self->fd, .deadline = 5 * MS,
		       .flags = KTRIGGER_RELATIVE);
	int pair[2], fd;

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
	memcpy(CMSG_DATA(&control.header), &self->fd, sizeof(int));
	ASSERT_EQ(0, sendmsg(pair[0], &message, 0));
	close(self->fd);

	become(BOB);
	ASSERT_EQ(0, recvmsg(pair[1], &message, 0));
	memcpy(&fd, CMSG_DATA(&control.header), sizeof(int));
	EXPECT_EQ(id, take(fd).id);
	EXPECT_EQ(0, TRY_ADD(fd, .deadline = FAR));
	EXPECT_EQ(0, call(fd, KTRIGGER_IOC_DESTROY, NULL));
}

TEST_HARNESS_MAIN
