// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Each allocation and each user copy that a call makes fails in turn. This
 * needs the debug kernel, whose leak scan has the last word.
 */
#include "../device/fixture.h"

#define TRIGGERS 5000

static int fail_nth;

static void set_knob(const char *kind, const char *knob)
{
	char path[80];

	sprintf(path, "/sys/kernel/debug/%s/%s", kind, knob);
	write_number(path, 0);
}

static void arm(int nth)
{
	char text[16];

	REQUIRE(pwrite(fail_nth, text, sprintf(text, "%d", nth), 0) > 0);
}

/* Returns whether the failure came. This read may be the one that meets it. */
static bool disarm(void)
{
	char text[16] = "";
	bool failed = pread(fail_nth, text, sizeof(text) - 1, 0) > 0 &&
		      !atoi(text);

	while (pwrite(fail_nth, "0", 1, 0) < 0)
		;
	return failed;
}

/* @attempt arms, and says if it was refused. Returns how many times it was. */
static int fail_each(bool (*attempt)(int nth, bool *refused))
{
	int refusals = 0, nth = 0;
	bool failed;

	set_knob("failslab", "ignore-gfp-wait");
	set_knob("failslab", "verbose");
	set_knob("fail_page_alloc", "ignore-gfp-wait");
	set_knob("fail_page_alloc", "ignore-gfp-highmem");
	set_knob("fail_page_alloc", "min-order");
	set_knob("fail_page_alloc", "verbose");
	set_knob("fail_usercopy", "verbose");
	fail_nth = open("/proc/thread-self/fail-nth", O_RDWR);
	REQUIRE(fail_nth >= 0 && !mlockall(MCL_CURRENT));

	do {
		bool refused = false;

		failed = attempt(++nth, &refused);
		refusals += refused;
	} while (failed);
	printf("# %d failures, of which %d refused the call\n", nth - 1,
	       refusals);
	return refusals;
}

static bool is_refusal(long outcome)
{
	errno = -outcome;
	REQUIRE(outcome >= 0 || errno == ENOMEM || errno == EFAULT);
	return outcome < 0;
}

/* As a user's only schedule goes, the module warns of any charge left over. */
static bool try_create(int nth, bool *refused)
{
	struct ktrigger_config config = { .name = "jobs", .mode = 0600 };
	bool failed;
	int fd;

	become(ALICE);
	arm(nth);
	fd = result(open(KTRIGGER_DEVICE, O_RDWR));
	*refused = is_refusal(fd) ||
		   is_refusal(call(fd, KTRIGGER_IOC_CREATE, &config));
	failed = disarm();

	if (fd >= 0 && *refused)
		REQUIRE(!call(fd, KTRIGGER_IOC_CREATE, &config));
	close(fd);
	clean_up();
	return failed;
}

TEST_F(device, open_and_create)
{
	/* The file, the account and the schedule, at the least. */
	EXPECT_LE(3, fail_each(try_create));
}

static struct ktrigger_add items[TRIGGERS];
static struct ktrigger_firing firings[TRIGGERS];
static __u64 ids[TRIGGERS];

/* Returns how many were added, which are the first so many. */
static int add_failing(int fd, int count, int nth, bool *failed)
{
	struct ktrigger_batch batch = { POINTER(items), POINTER(ids), 0, count,
					0 };
	int taken, added = 0;

	arm(nth);
	taken = call(fd, KTRIGGER_IOC_ADD, &batch);
	*failed = disarm();

	is_refusal(taken);
	is_refusal(batch.error);
	for (int i = 0; i < taken; i++)
		if (ids[i])
			ids[added++] = ids[i];
	return added;
}

static bool try_add_to_queue(int nth, bool *refused)
{
	bool failed;
	int fd, added;

	become(ALICE);
	fd = CREATE(.clock = CLOCK_MONOTONIC);
	for (int i = 0; i < TRIGGERS; i++)
		items[i] = (struct ktrigger_add){ .deadline = PAST + i };
	added = add_failing(fd, TRIGGERS, nth, &failed);
	*refused = added < TRIGGERS;

	REQUIRE(status_of(fd).live == (__u64)added);
	for (int done = 0; done < added;) {
		long size = read(fd, firings, sizeof(firings));

		REQUIRE(size > 0);
		for (size_t i = 0; i < size / sizeof(*firings); i++)
			REQUIRE(firings[i].id == ids[done++]);
	}
	close(fd);
	return failed;
}

TEST_F(device, all_that_an_add_accepted_fires)
{
	EXPECT_LT(0, fail_each(try_add_to_queue));
}

static bool try_add_signals(int nth, bool *refused)
{
	int event = new_eventfd(), fd, added;
	__u64 signalled = 0;
	bool failed;

	become(ALICE);
	fd = create_signalling();
	for (int i = 0; i < 300; i++)
		items[i] = (struct ktrigger_add){ .cookie = event,
						  .period = FAR };
	added = add_failing(fd, 300, nth, &failed);
	*refused = added < 300;

	REQUIRE(status_of(fd).live == (__u64)added);
	WAIT_FOR((signalled += signals(event)) >= (__u64)added);
	close(fd);
	REQUIRE(signalled + signals(event) == (__u64)added);
	close(event);
	return failed;
}

TEST_F(device, all_that_an_add_accepted_signals)
{
	EXPECT_LT(0, fail_each(try_add_signals));
}

/* Only a copy can fail here, and the call then tries it again. */
static bool try_move_and_read(int nth, bool *refused)
{
	static struct ktrigger_move moves[500];
	struct ktrigger_batch batch = { .items = POINTER(moves), .count = 500 };
	int fd = CREATE(.clock = CLOCK_MONOTONIC), moved, done = 0;
	bool failed;
	long size;

	fill(fd, batch.count, FAR, 1, ids);
	for (__u32 i = 0; i < batch.count; i++)
		moves[i] = (struct ktrigger_move){ ids[i], PAST + i, 0, 0, 0 };
	arm(nth);
	moved = call(fd, KTRIGGER_IOC_MOVE, &batch);
	while ((size = result(read(fd, firings + done, PAGE))) > 0)
		done += size / sizeof(*firings);
	failed = disarm();

	REQUIRE(size == -EAGAIN && !batch.error && moved != -ENOMEM);
	*refused = is_refusal(moved);
	REQUIRE(done == (*refused ? 0 : moved));
	while (done--)
		REQUIRE(firings[done].id == ids[done]);
	close(fd);
	return failed;
}

TEST_F(device, moving_and_reading_need_no_memory)
{
	/* The batch's header, coming in and going out. */
	EXPECT_GE(2, fail_each(try_move_and_read));
}

TEST_HARNESS_MAIN
