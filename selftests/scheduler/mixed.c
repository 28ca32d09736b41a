// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Threads, actions and pooled work all edit triggers while a scope restarts. */
#include <pthread.h>

#include "fixture.h"

#define THREADS 2
#define JOBS 600
#define RECENT 8

static struct job {
	atomic_ullong id;
	atomic_int running;
	atomic_int runs;
	atomic_int refusals;
	atomic_int done;
	atomic_bool cancelled;
	struct ktrigger_action action;
} jobs[JOBS];

static struct ktrigger_scheduler *scheduler;
static struct ktrigger_scope *scope;
static struct ktrigger_pool *pool;
static atomic_bool scope_stopped, calm;
static atomic_int made, seeds;
static __thread uint64_t random_state;

static uint64_t choose(uint64_t bound)
{
	if (!random_state)
		random_state = ++seeds * 0x9e3779b97f4a7c15;
	return draw(&random_state, bound);
}

static uint64_t soon(void *data UNUSED, uint64_t after)
{
	return choose(4) ? after + MS : 0;
}

static struct ktrigger_schedule any_schedule(void)
{
	const uint64_t now = ktrigger_realtime(), delay = choose(MS);
	const struct ktrigger_schedule schedules[] = {
		{ .delay = delay },
		{ .at = now + delay },
		{ .delay = delay, .period = 20 * MS },
		{ .at = now, .period = 20 * MS },
		{ .at = now, .rest = 20 * MS },
		{ .interval = soon },
		{ .calendar = soon },
	};

	return schedules[choose(ARRAY_SIZE(schedules))];
}

static void edit_a_recent_job(void)
{
	int index = made - 1 - (int)choose(RECENT);
	struct job *job = &jobs[index < 0 || index >= JOBS ? 0 : index];
	struct ktrigger_schedule schedule = any_schedule();

	switch (choose(8)) {
	case 0:
		job->cancelled = true;
		ktrigger_unschedule(scheduler, job->id);
		break;
	case 1 ... 3:
		ktrigger_reschedule(scheduler, job->id, &schedule, NULL);
		break;
	default:
		ktrigger_move_to(scheduler, job->id, ktrigger_boottime());
	}
}

static void check_alive(const struct job *job)
{
	MUST(job->done);
	MUST(job->action.scope && scope_stopped);
}

static void job_run(const struct ktrigger_event *event)
{
	struct job *job = event->data;

	MUST(job->running++ && job->action.skip_overlap);
	job->runs++;
	if (calm)
		ktrigger_unschedule(scheduler, event->id);
	else if (!choose(3))
		edit_a_recent_job();
	if (job->action.pool)
		ktrigger_sleep(event, choose(MS / 10));
	check_alive(job);
	job->running--;
}

static void job_refused(const struct ktrigger_event *event, int reason UNUSED)
{
	struct job *job = event->data;

	check_alive(job);
	job->refusals++;
}

static void job_done(void *data)
{
	struct job *job = data;

	check_alive(job);
	MUST(job->running);
	job->done++;
}

static void *add_and_edit(void *unused UNUSED)
{
	for (int index; (index = made++) < JOBS; usleep(choose(200))) {
		struct ktrigger_schedule schedule = any_schedule();
		struct job *job = &jobs[index];
		uint64_t id = 0;

		job->action = (struct ktrigger_action){
			.run = job_run,
			.data = job,
			.pool = choose(3) ? pool : NULL,
			.scope = choose(3) ? NULL : scope,
			.skip_overlap = choose(2),
			.refused = choose(3) ? NULL : job_refused,
			.done = job_done,
		};
		ktrigger_schedule(scheduler, &schedule, &job->action, &id,
				  NULL);
		job->id = id;
		edit_a_recent_job();
	}
	return NULL;
}

TEST_F(scheduler, no_trigger_is_lost_and_no_callback_outlives_its_end)
{
	pthread_t threads[THREADS];

	scheduler = self->s;
	pool = new_pool(2, 2);
	MUST(ktrigger_scope_create(&scope, scheduler, NULL));
	MUST(ktrigger_scheduler_start(scheduler));
	for (int i = 0; i < THREADS; i++)
		MUST(pthread_create(&threads[i], NULL, add_and_edit, NULL));
	while (made < JOBS) {
		scope_stopped = false;
		MUST(ktrigger_scope_start(scope));
		usleep(2000);
		MUST(ktrigger_scope_stop(scope));
		scope_stopped = true;
		usleep(200);
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);

	calm = true;
	ktrigger_scheduler_quit(scheduler);
	ASSERT_EQ(0, ktrigger_scheduler_run(scheduler));
	for (struct job *job = jobs; job < jobs + JOBS; job++) {
		ASSERT_ATOMIC(!!job->id, job->done);
		if (job->id && !job->cancelled && !job->action.scope)
			ASSERT_TRUE(job->runs || job->refusals);
	}
	ktrigger_scope_destroy(scope);
	ktrigger_pool_destroy(pool);
}

TEST_HARNESS_MAIN
