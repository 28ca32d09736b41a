// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Binding, closing and destroying, against each other and against all else. */

#include "fixture.h"

#define THREADS 4
#define ROUNDS 200

static pthread_barrier_t barrier;
static atomic_int next_thread, successes;
static atomic_int shared_fd;

static void race(void *(*racer)(void *))
{
	pthread_t threads[THREADS];

	pthread_barrier_init(&barrier, NULL, THREADS);
	for (int i = 0; i < THREADS; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, racer, NULL));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

/* True for one of the threads, once all have arrived. */
static bool meet(void)
{
	return pthread_barrier_wait(&barrier);
}

static void *bind_one_file(void *unused __attribute__((unused)))
{
	struct ktrigger_config config = {};
	struct ktrigger_open request = { .name = "other" };
	int me = next_thread++;

	if (me > 1)
		config.name[0] = 'a' + me;
	for (int round = 0; round < ROUNDS; round++) {
		int error;

		if (meet())
			shared_fd = open_device();
		meet();
		error = me ? call(shared_fd, KTRIGGER_IOC_CREATE, &config) :
			     call(shared_fd, KTRIGGER_IOC_OPEN, &request);
		/* A loser that left its name behind would get EEXIST. */
		REQUIRE(!error || error == -EISCONN);
		successes += !error;
		meet();
		if (!error && me)
			REQUIRE(!call(shared_fd, KTRIGGER_IOC_DESTROY, NULL));
		if (!error)
			close(shared_fd);
	}
	return NULL;
}

TEST_F(device, one_bind_wins_a_file)
{
	ASSERT_LE(0, CREATE(.name = "other"));
	race(bind_one_file);
	EXPECT_EQ(ROUNDS, (int)successes);
}

static void *create_then_destroy(void *unused __attribute__((unused)))
{
	for (int round = 0; round < ROUNDS; round++) {
		int fd, error;

		meet();
		fd = CREATE(.name = "contested");
		successes += fd >= 0;
		if (fd == -EEXIST)
			fd = open_named(0, "contested", READ_WRITE);
		ADD(fd, .deadline = PAST);
		meet();
		error = call(fd, KTRIGGER_IOC_DESTROY, NULL);
		REQUIRE(!error || error == -ENODEV);
		successes += !error;
		close(fd);
	}
	return NULL;
}

TEST_F(device, one_create_and_one_destroy_win_a_name)
{
	race(create_then_destroy);
	EXPECT_EQ(2 * ROUNDS, (int)successes);
}

static long random_action(int fd, int event, unsigned int *seed)
{
	struct ktrigger_notify notify = { .fd = event };
	struct ktrigger_status next = {};
	struct ktrigger_buckets buckets;
	int choice = rand_r(seed) % 32;

	switch (choice) {
	case 0:
		return call(fd, KTRIGGER_IOC_DESTROY, NULL);
	case 1:
		return call(fd, KTRIGGER_IOC_PAUSE, NULL);
	case 2 ... 4:
		return call(fd, KTRIGGER_IOC_RESUME, NULL);
	case 5 ... 6:
		return call(fd, KTRIGGER_IOC_NOTIFY, &notify);
	case 7:
		return call(fd, KTRIGGER_IOC_BUCKETS, &buckets);
	case 8:
		return call(fd, KTRIGGER_IOC_NEXT_SCHEDULE, &next);
	case 9:
		return events(fd);
	case 10:
		step_clock(SECOND);
		step_clock(-SECOND);
		return 0;
	case 11 ... 16:
		return try_take(fd);
	default:
		return TRY_ADD(fd, .cookie = event,
			       .deadline = rand_r(seed) % MS,
			       .period = choice % 2 * 10 * MS,
			       .flags = KTRIGGER_RELATIVE);
	}
}

static void *do_anything(void *unused __attribute__((unused)))
{
	unsigned int seed = next_thread++;
	int event = new_eventfd();

	for (int round = 0; round < 2 * ROUNDS; round++) {
		int fd = CREATE(.name = "busy",
				.flags = rand_r(&seed) % 2 *
					 KTRIGGER_SCHEDULE_SIGNAL);

		if (fd == -EEXIST)
			fd = open_named(0, "busy", READ_WRITE);
		if (fd == -ENOENT)
			continue;
		REQUIRE(fd >= 0);
		for (int i = 0; i < 10; i++) {
			long outcome = random_action(fd, event, &seed);

			errno = -outcome;
			REQUIRE(outcome >= 0 || errno == ENODEV ||
				errno == EAGAIN || errno == ENOENT ||
				errno == EOPNOTSUPP);
			successes += outcome >= 0;
		}
		close(fd);
	}
	return NULL;
}

TEST_F(device, destroy_amid_every_other_call)
{
	race(do_anything);
	EXPECT_LT(ROUNDS, (int)successes);

	/* Nothing is still charged but the fixture's empty schedule. */
	clean_up();
	set_limit("root_triggers", 1);
	set_limit("root_schedules", 2);
	set_limit("root_rate", 1);
	EXPECT_EQ(0, TRY_ADD(create_signalling(), .cookie = new_eventfd(),
			     .period = SECOND));
}

/* The timer and the worker start each other, and close must stop both. */
TEST_F(device, close_while_timer_and_worker_run)
{
	int event = new_eventfd();

	for (int round = 0; round < ROUNDS; round++) {
		int queue = CREATE(.clock = CLOCK_MONOTONIC);
		int signalling = create_signalling();

		fill(queue, 500, now(CLOCK_MONOTONIC) + round * 10000, 101,
		     NULL);
		ADD(signalling, .cookie = event, .period = MS / 5);
		usleep(round * 5);
		close(queue);
		close(signalling);
		signals(event);
	}
	usleep(10000);
	EXPECT_EQ(0, signals(event));
}

TEST_HARNESS_MAIN
