// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The scheduler and what is built on it, short of memory, threads and files. */
#include <kselftest_harness.h>
#include <ktrigger/notifier.h>
#include <ktrigger/plugin.h>
#include <ktrigger/pool.h>
#include <ktrigger/scope.h>

#include "inject.h"

#define CALLS 600
#define JOBS 4

struct tally {
	atomic_int runs;
	atomic_int refusals;
	atomic_int ends;
};

static const struct ktrigger_schedule at_once = {};
static const struct ktrigger_schedule long_ago = { .at = PAST };
static const struct ktrigger_schedule never = { .delay = 10 * YEAR };

static void count_run(const struct ktrigger_event *event)
{
	((struct tally *)event->data)->runs++;
}

static void count_refusal(const struct ktrigger_event *event, int reason)
{
	REQUIRE(reason == -ENOMEM);
	((struct tally *)event->data)->refusals++;
}

static void count_end(void *tally)
{
	((struct tally *)tally)->ends++;
}

static struct ktrigger_action counting(struct tally *tally)
{
	return (struct ktrigger_action){
		.run = count_run,
		.done = count_end,
		.data = tally,
	};
}

static struct ktrigger_scheduler *new_scheduler(void)
{
	struct ktrigger_scheduler *s;

	RETRY(ktrigger_scheduler_create(&s, NULL, &why));
	return s;
}

static void timeouts(void)
{
	struct ktrigger_scheduler *s = new_scheduler();
	struct tally tallies[CALLS] = {};

	for (int i = 0; i < CALLS; i++)
		RETRY(ktrigger_call_at(s, PAST, count_run, &tallies[i], NULL));
	RETRY(ktrigger_scheduler_run(s));
	for (int i = 0; i < CALLS; i++)
		REQUIRE(tallies[i].runs == 1);
	ktrigger_scheduler_destroy(s);
}

TEST(each_timeout_runs_once)
{
	EXPECT_GT(fail_in_turn(timeouts), 5);
}

static void schedules(void)
{
	const struct ktrigger_schedule kinds[] = {
		{ .name = "interval", .delay = YEAR, .period = HOUR },
		{ .delay = YEAR, .rest = HOUR },
		{ .delay = YEAR, .cron = "@daily", .zone = "Europe/London" },
	};
	struct ktrigger_scheduler *s = new_scheduler();
	struct tally tally = {};
	const struct ktrigger_action action = counting(&tally);
	uint64_t id;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		RETRY(ktrigger_schedule(s, &kinds[i], &action, &id, &why));
		RETRY(ktrigger_reschedule(s, id, &at_once, &why));
	}
	RETRY(ktrigger_scheduler_run(s));
	ktrigger_scheduler_destroy(s);
	REQUIRE(tally.runs == 3 && tally.ends == 3);
}

TEST(each_schedule_runs_and_ends_once)
{
	EXPECT_GT(fail_in_turn(schedules), 5);
}

/* Unlike the others it does not try again, but lets the old schedule fire. */
static void reschedule_from(bool planned)
{
	const struct ktrigger_schedule later = { .at = FAR };
	struct ktrigger_scheduler *s = new_scheduler();
	struct tally tally = {};
	const struct ktrigger_action action = counting(&tally);
	uint64_t id, due;
	bool failed;

	RETRY(planned ? ktrigger_schedule(s, &at_once, &action, &id, NULL) :
			ktrigger_call_at(s, PAST, count_run, &tally, &id));
	begin_call();
	failed = call_failed(ktrigger_reschedule(s, id, &later, &why), "&why");
	if (failed)
		REQUIRE(!ktrigger_scheduler_run(s));
	else
		REQUIRE(!ktrigger_next_due(s, id, &due) && due == FAR);
	ktrigger_scheduler_destroy(s);
	REQUIRE(tally.runs == failed && tally.ends == planned);
}

static void reschedule(void)
{
	reschedule_from(false);
	reschedule_from(true);
}

TEST(a_failed_reschedule_keeps_the_old_time)
{
	EXPECT_GT(fail_in_turn(reschedule), 5);
}

static void ignore_step(void *data)
{
	(void)data;
}

static void own_thread(void)
{
	const struct ktrigger_scheduler_config config = {
		.clock_stepped = ignore_step,
	};
	struct ktrigger_scheduler *s;
	struct tally tally = {};
	const struct ktrigger_action action = counting(&tally);

	RETRY(ktrigger_scheduler_create(&s, &config, &why));
	for (int round = 1; round <= 2; round++) {
		RETRY(ktrigger_schedule(s, &long_ago, &action, NULL, &why));
		RETRY(ktrigger_scheduler_start(s));
		WAIT_FOR(tally.ends == round);
		ktrigger_scheduler_quit(s);
	}
	ktrigger_scheduler_destroy(s);
	REQUIRE(tally.runs == 2);
}

TEST(a_thread_starts_after_failing_to)
{
	EXPECT_GT(fail_in_turn(own_thread), 5);
}

static void pooled(void)
{
	struct tally submitted = {}, told = {}, untold = {};
	struct ktrigger_scheduler *s = new_scheduler();
	struct ktrigger_action action;
	struct ktrigger_pool *pool;

	RETRY(ktrigger_pool_create(&pool, 3, 3 * JOBS, &why));
	for (int i = 0; i < JOBS; i++) {
		action = counting(&submitted);
		action.pool = pool;
		RETRY(ktrigger_submit(s, &action));
		action.data = &untold;
		RETRY(ktrigger_schedule(s, &at_once, &action, NULL, &why));
		action.data = &told;
		action.refused = count_refusal;
		RETRY(ktrigger_schedule(s, &at_once, &action, NULL, &why));
	}
	RETRY(ktrigger_scheduler_run(s));
	ktrigger_scheduler_destroy(s);
	ktrigger_pool_destroy(pool);

	REQUIRE(submitted.runs == JOBS && submitted.ends == JOBS);
	REQUIRE(told.runs + told.refusals == JOBS && told.ends == JOBS);
	REQUIRE(untold.runs == JOBS && untold.ends == JOBS);
}

TEST(work_that_was_accepted_runs_or_is_reported)
{
	EXPECT_GT(fail_in_turn(pooled), 5);
}

struct application {
	struct tally tally;
	int accepted;
	int started;
};

static int acquire(struct ktrigger_scope *scope, void *application)
{
	(void)scope;
	((struct application *)application)->started++;
	return 0;
}

static void release(struct ktrigger_scope *scope, void *application)
{
	(void)scope;
	((struct application *)application)->started--;
}

static int add_triggers(struct ktrigger_scope *scope, void *data)
{
	struct application *application = data;
	struct ktrigger_action action = counting(&application->tally);
	int ret = 0;

	action.scope = scope;
	for (int i = 0; i < JOBS && !ret; i++) {
		ret = ktrigger_schedule(ktrigger_scope_scheduler(scope), &never,
					&action, NULL, NULL);
		application->accepted += !ret;
	}
	return ret;
}

static void scoped(void)
{
	struct ktrigger_scheduler *s = new_scheduler();
	struct application application = {};
	const struct ktrigger_scope_hooks hooks = {
		.before_start = acquire,
		.after_start = add_triggers,
		.after_stop = release,
		.data = &application,
	};
	struct ktrigger_scope *scope;

	RETRY(ktrigger_scope_create(&scope, s, &hooks));
	RETRY(ktrigger_scope_start(scope));
	REQUIRE(application.started == 1);
	REQUIRE(application.accepted - application.tally.ends == JOBS);
	REQUIRE(!ktrigger_scope_stop(scope));
	REQUIRE(!application.started);
	REQUIRE(application.accepted == application.tally.ends);
	ktrigger_scope_destroy(scope);
	ktrigger_scheduler_destroy(s);
}

TEST(a_scope_that_fails_to_start_is_left_empty)
{
	EXPECT_GT(fail_in_turn(scoped), 5);
}

static void count_notice(const struct ktrigger_notification *notification,
			 void *handback)
{
	REQUIRE(!strcmp(notification->message, handback));
	((struct tally *)notification->data)->runs++;
}

static void notifications(void)
{
	const struct ktrigger_listener listener = {
		.notify = count_notice,
		.type = "backup",
		.handback = "now",
	};
	struct ktrigger_notification notice = {
		.type = "backup.full",
		.message = "now",
	};
	struct ktrigger_scheduler *s = new_scheduler();
	struct ktrigger_notifier *notifier;
	struct tally tallies[JOBS] = {};
	uint64_t id;

	RETRY(ktrigger_notifier_create(&notifier, s));
	RETRY(ktrigger_notifier_listen(notifier, &listener, NULL));
	ktrigger_notifier_stop(notifier);
	for (int i = 0; i < JOBS; i++) {
		notice.data = &tallies[i];
		RETRY(ktrigger_notifier_add(notifier, &notice,
					    i ? &at_once : &long_ago, &id,
					    &why));
	}
	RETRY(ktrigger_scheduler_run(s));
	REQUIRE(!ktrigger_notifier_remove(notifier, id, NULL));
	RETRY(ktrigger_notifier_start(notifier));
	RETRY(ktrigger_scheduler_run(s));
	for (int i = 0; i < JOBS; i++)
		REQUIRE(tallies[i].runs == (i < JOBS - 1));
	ktrigger_notifier_destroy(notifier);
	ktrigger_scheduler_destroy(s);
}

TEST(withheld_notifications_all_arrive)
{
	EXPECT_GT(fail_in_turn(notifications), 5);
}

static void keep_status(void *kept, const char *text)
{
	snprintf(kept, 32, "%s", text);
}

/* The loader does not say in a code why it failed. */
static int load_counter(const struct ktrigger_plugin **plugin)
{
	int ret = ktrigger_plugin_load(plugin,
				       "build/examples/plugins/counter.so",
				       NULL);

	return ret == -ENOEXEC ? -ENOMEM : ret;
}

static void plugin(void)
{
	char status[32] = "";
	struct ktrigger_instance_config config = {
		.parameters = (const char *[]){ "step=7", NULL },
		.scheduler = new_scheduler(),
		.status = keep_status,
		.data = status,
	};
	const struct ktrigger_plugin *counter;
	struct ktrigger_instance *instance;
	struct ktrigger_action action;

	RETRY(ktrigger_pool_create(&config.pool, 1, 1, &why));
	RETRY(load_counter(&counter));
	RETRY(ktrigger_instance_start(&instance, counter, &config, &why));
	REQUIRE(!ktrigger_instance_action(instance, &action, NULL));
	RETRY(ktrigger_schedule(config.scheduler, &at_once, &action, NULL,
				&why));
	RETRY(ktrigger_scheduler_run(config.scheduler));
	ktrigger_instance_stop(instance);
	ktrigger_plugin_unload(counter);
	ktrigger_pool_destroy(config.pool);
	ktrigger_scheduler_destroy(config.scheduler);
	REQUIRE(!strcmp(status, "7 runs"));
}

TEST(a_plugin_runs)
{
	EXPECT_GT(fail_in_turn(plugin), 5);
}

TEST_HARNESS_MAIN
