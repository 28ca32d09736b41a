// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A burst as a real-time thread sees it: the memory taken and the harm done. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "workload.h"

#define BYSTANDER_PERIOD (50 * MICROSECOND)
#define EMPTY_INSTANCES 32

/**
 * struct observer - a thread that watches from the approach to the end
 * @trial: what it watches
 * @from: when it starts
 * @stop: set when the last firing has come
 * @extreme: the least free memory or the worst lateness; the thread's own
 *	until it is joined
 * @thread: the thread
 */
struct observer {
	const struct trial *trial;
	uint64_t from;
	atomic_bool stop;
	int64_t extreme;
	pthread_t thread;
};

static void observer_start(struct observer *observer, void *(*watch)(void *))
{
	struct sched_param priority = { .sched_priority = 50 };
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 1 << 16);
	pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
	pthread_attr_setschedpolicy(&attributes, SCHED_FIFO);
	pthread_attr_setschedparam(&attributes, &priority);
	must_code(-pthread_create(&observer->thread, &attributes, watch,
				  observer),
		  "cannot start a real-time thread");
	pthread_attr_destroy(&attributes);
}

static int64_t observer_finish(struct observer *observer)
{
	observer->stop = true;
	pthread_join(observer->thread, NULL);
	return observer->extreme;
}

static void *watch_memory(void *data)
{
	struct observer *observer = data;
	uint64_t gap = MAX(2 * MILLISECOND, 10 * observer->trial->n);
	bool last = false;

	observer->extreme = INT64_MAX;
	for (uint64_t next = observer->from; !last; next = now() + gap) {
		int64_t left;

		sleep_until(next);
		last = observer->stop;
		left = meter_free_memory();
		observer->extreme = MIN(observer->extreme, left);
	}
	return NULL;
}

/**
 * struct holding - how timers are held while their memory is measured
 * @row: the workload's name
 * @period: theirs, or zero
 * @ids: the caller keeps their ids, where that is a choice
 */
struct holding {
	const char *row;
	uint64_t period;
	bool ids;
};

static void measure_memory(const struct trial *trial, void *result)
{
	const struct holding *holding = trial->variant;
	struct burst burst = burst_plan(trial, burst_lead(trial));
	struct observer observer = { .trial = trial,
				     .from = burst_approach(trial, &burst) };
	int64_t before, least;
	void *self;

	subject_forgets_ids = !holding->ids;
	observer_start(&observer, watch_memory);
	before = meter_free_memory();
	self = trial_open(trial, trial->n);
	trial_add(trial, self, 0, burst.due, trial->n, holding->period);
	least = meter_free_memory();
	trial_await(trial, self, burst.opens);
	observer_finish(&observer);
	*(double *)result = before - MIN(least, observer.extreme);
	delivery_check(burst.due, trial->n, 1, 0);
}

static void run_memory(const struct trial *trial)
{
	const struct holding *holding = trial->variant;
	double bytes = 0;

	trial_run(trial, measure_memory, &bytes, sizeof(bytes));
	row(holding->row, trial->n, "bytes", bytes / trial->n);
}

static void measure_empty(const struct trial *trial, void *result)
{
	int64_t before = meter_free_memory();

	for (int i = 0; i < EMPTY_INSTANCES; i++)
		trial_open(trial, 0);
	*(double *)result = before - meter_free_memory();
}

static void run_empty(const struct trial *trial)
{
	double bytes = 0;

	trial_run(trial, measure_empty, &bytes, sizeof(bytes));
	row("memory-empty", 0, "bytes", bytes / EMPTY_INSTANCES);
}

static void *watch_lateness(void *data)
{
	struct observer *observer = data;
	struct itimerspec ticks = { to_timespec(BYSTANDER_PERIOD),
				    to_timespec(observer->from) };
	int fd = must(timerfd_create(CLOCK_MONOTONIC, 0), "timerfd_create");
	uint64_t due = observer->from, periods;

	must(timerfd_settime(fd, TFD_TIMER_ABSTIME, &ticks, NULL),
	     "timerfd_settime");
	while (!observer->stop) {
		int64_t late;

		must(read(fd, &periods, sizeof(periods)), "read a timerfd");
		late = now() - due;
		observer->extreme = MAX(observer->extreme, late);
		due += periods * BYSTANDER_PERIOD;
	}
	close(fd);
	return NULL;
}

static void measure_harm(const struct trial *trial, void *result)
{
	void *self = trial_open(trial, trial->n);
	struct burst burst = burst_plan(trial, burst_lead(trial));
	struct observer observer = { .trial = trial,
				     .from = burst_approach(trial, &burst) };

	observer_start(&observer, watch_lateness);
	trial_add(trial, self, 0, burst.due, trial->n, 0);
	trial_await(trial, self, burst.opens);
	*(double *)result = observer_finish(&observer);
	delivery_check(burst.due, trial->n, 1, 0);
}

static void run_harm(const struct trial *trial)
{
	double worst = 0;

	trial_run(trial, measure_harm, &worst, sizeof(worst));
	row("harm", trial->n, "ns", worst);
}

static const struct holding once = { .row = "memory" };
static const struct holding with_ids = { .row = "memory-ids", .ids = true };
static const struct holding hourly = { .row = "memory-periodic",
				       .period = HOUR };

WORKLOAD(memory, .name = "memory", .run = run_memory, .variant = &once);
WORKLOAD(ids, .name = "memory-ids", .run = run_memory, .variant = &with_ids);
WORKLOAD(periodic, .name = "memory-periodic", .needs = SUBJECT_PERIODIC,
	 .run = run_memory, .variant = &hourly);
WORKLOAD(empty, .name = "memory-empty", .run = run_empty);
WORKLOAD(harm, .name = "harm", .run = run_harm);
