// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Scopes: their hooks, and what a stop promises. */
#include <pthread.h>

#include "fixture.h"

/* The data of hooks that leave a letter each; a capital if triggers get in. */
struct trace {
	char letters[16];
	int before_start, after_start;
	struct probe probe;
};

static void leave_letter(struct ktrigger_scope *scope, struct trace *trace,
			 char letter)
{
	struct ktrigger_action action = probing(note, &trace->probe, NULL);
	int ret;

	MUST(ktrigger_scope_stop(scope) != -EDEADLK);
	action.scope = scope;
	ret = ktrigger_schedule(ktrigger_scope_scheduler(scope),
				&SCHEDULE(.delay = NEVER), &action, NULL, NULL);
	MUST(ret && ret != -ESHUTDOWN);
	*strchr(trace->letters, 0) = ret ? letter : letter - 'a' + 'A';
}

static int before_start(struct ktrigger_scope *scope, void *trace)
{
	leave_letter(scope, trace, 'a');
	return ((struct trace *)trace)->before_start;
}

static int after_start(struct ktrigger_scope *scope, void *trace)
{
	leave_letter(scope, trace, 'b');
	return ((struct trace *)trace)->after_start;
}

static void before_stop(struct ktrigger_scope *scope, void *trace)
{
	leave_letter(scope, trace, 'c');
}

static void after_stop(struct ktrigger_scope *scope, void *trace)
{
	leave_letter(scope, trace, 'd');
}

static struct ktrigger_scope *traced_scope(struct ktrigger_scheduler *s,
					   struct trace *trace)
{
	const struct ktrigger_scope_hooks hooks = {
		before_start, after_start, before_stop, after_stop, trace,
	};
	struct ktrigger_scope *scope;

	MUST(ktrigger_scope_create(&scope, s, &hooks));
	return scope;
}

static struct ktrigger_scope *started_scope(struct ktrigger_scheduler *s)
{
	struct ktrigger_scope *scope;

	MUST(ktrigger_scope_create(&scope, s, NULL));
	MUST(ktrigger_scope_start(scope));
	return scope;
}

TEST_F(scheduler, hooks_run_in_order_and_once_for_each_change)
{
	struct trace trace = {};
	struct ktrigger_scope *scope = traced_scope(self->s, &trace);

	EXPECT_EQ(0, ktrigger_scope_stop(scope));
	EXPECT_EQ(0, ktrigger_scope_start(scope));
	EXPECT_EQ(0, ktrigger_scope_start(scope));
	EXPECT_EQ(0, ktrigger_scope_stop(scope));
	EXPECT_ATOMIC(2, trace.probe.done);
	EXPECT_EQ(0, ktrigger_scope_start(scope));
	ktrigger_scope_destroy(scope);
	EXPECT_STREQ("aBCdaBCd", trace.letters);
	EXPECT_ATOMIC(4, trace.probe.done);
}

TEST_F(scheduler, failed_start_leaves_it_stopped)
{
	struct trace trace = { .before_start = -EIO, .after_start = -EPIPE };
	struct ktrigger_scope *scope = traced_scope(self->s, &trace);

	EXPECT_EQ(-EIO, ktrigger_scope_start(scope));
	trace.before_start = 0;
	EXPECT_EQ(-EPIPE, ktrigger_scope_start(scope));
	EXPECT_ATOMIC(2, trace.probe.done);
	ktrigger_scope_destroy(scope);
	EXPECT_STREQ("aaBCd", trace.letters);
}

TEST_F(scheduler, scope_of_another_scheduler_is_refused)
{
	struct ktrigger_scheduler *other = new_scheduler();
	struct ktrigger_action action = { .run = note };

	action.scope = started_scope(other);
	EXPECT_EQ(-EINVAL,
		  ktrigger_schedule(self->s, &SCHEDULE(), &action, NULL, NULL));
	ktrigger_scope_destroy(action.scope);
	ktrigger_scheduler_destroy(other);
}

TEST_F(scheduler, stop_releases_and_waits_and_leaves_others_alone)
{
	struct ktrigger_pool *pool = new_pool(2, 2);
	struct ktrigger_action mine = probing(hold, &self->a, pool);
	struct ktrigger_action theirs = probing(hold, &self->b, pool);
	uint64_t my_id, their_id;

	mine.scope = started_scope(self->s);
	theirs.scope = started_scope(self->s);
	my_id = add(self->s, SCHEDULE(.period = NEVER), mine);
	their_id = add(self->s, SCHEDULE(.period = NEVER), theirs);
	run_for(self->s, 0);
	WAIT_FOR(self->a.begun && self->b.begun);
	/* Queued behind work that the stop must not wait for. */
	MUST(ktrigger_submit(self->s, &theirs));
	MUST(ktrigger_submit(self->s, &mine));

	ASSERT_EQ(0, ktrigger_scope_stop(mine.scope));
	EXPECT_ATOMIC(1, self->a.begun);
	EXPECT_ATOMIC(1, self->a.released);
	EXPECT_ATOMIC(2, self->a.done);
	EXPECT_EQ(-ENOENT, ktrigger_unschedule(self->s, my_id));
	EXPECT_EQ(-ESHUTDOWN, ktrigger_submit(self->s, &mine));
	EXPECT_ATOMIC(0, self->b.ended);
	EXPECT_NE(0, next_due(self->s, their_id));

	ktrigger_scope_destroy(mine.scope);
	ktrigger_scope_destroy(theirs.scope);
	ktrigger_pool_destroy(pool);
}

struct stopper {
	struct ktrigger_scope *scope;
	atomic_int result;
};

static void stop_scope(const struct ktrigger_event *event)
{
	struct stopper *stopper = event->data;

	stopper->result = ktrigger_scope_stop(stopper->scope);
}

TEST_F(scheduler, only_an_action_outside_the_scope_can_stop_it)
{
	struct stopper stopper = { .scope = started_scope(self->s) };
	struct ktrigger_action action = {
		.run = stop_scope,
		.data = &stopper,
		.scope = stopper.scope,
	};

	add(self->s, SCHEDULE(), action);
	MUST(ktrigger_scheduler_run(self->s));
	EXPECT_EQ(-EDEADLK, atomic_exchange(&stopper.result, 1));

	action.pool = new_pool(1, 0);
	add(self->s, SCHEDULE(.period = NEVER), action);
	run_for(self->s, 0);
	WAIT_FOR(stopper.result == -EDEADLK);

	call_at(self->s, 0, stop_scope, &stopper);
	MUST(ktrigger_scheduler_run(self->s));
	EXPECT_ATOMIC(0, stopper.result);
	ktrigger_scope_destroy(stopper.scope);
	ktrigger_pool_destroy(action.pool);
}

/* Its memory lasts from start to stop, so a late callback is a use after free. */
struct application {
	struct ktrigger_scope *scope;
	struct ktrigger_pool *pool;
	atomic_int *memory;
};

static void busy(const struct ktrigger_event *event)
{
	struct application *application = event->data;
	const struct ktrigger_action more = {
		.run = busy,
		.data = application,
		.pool = application->pool,
		.scope = application->scope,
	};

	if (++*application->memory % 2)
		ktrigger_submit(event->scheduler, &more);
}

static int deploy(struct ktrigger_scope *scope, void *data)
{
	struct ktrigger_scheduler *s = ktrigger_scope_scheduler(scope);
	struct application *application = data;
	struct ktrigger_action action = { busy, data, .scope = scope };

	application->memory = calloc(1, sizeof(*application->memory));
	add(s, SCHEDULE(.period = MS), action);
	action.pool = application->pool;
	add(s, SCHEDULE(.rest = MS), action);
	add(s, SCHEDULE(.at = 1, .period = MS), action);
	return 0;
}

static void undeploy(struct ktrigger_scope *scope UNUSED, void *application)
{
	free(((struct application *)application)->memory);
}

static void *restart_often(void *scope)
{
	int i;

	for (i = 0; i < 100; i++) {
		MUST(ktrigger_scope_start(scope));
		usleep(i % 10 * 100);
		MUST(ktrigger_scope_stop(scope));
	}
	return NULL;
}

TEST_F(scheduler, threads_restart_busy_scopes)
{
	struct ktrigger_scope_hooks hooks = {
		.after_start = deploy,
		.after_stop = undeploy,
	};
	struct ktrigger_pool *pool = new_pool(2, 4);
	struct application applications[2];
	pthread_t threads[4];
	int i;

	MUST(ktrigger_scheduler_start(self->s));
	for (i = 0; i < 2; i++) {
		applications[i].pool = pool;
		hooks.data = &applications[i];
		MUST(ktrigger_scope_create(&applications[i].scope, self->s,
					   &hooks));
	}
	for (i = 0; i < 4; i++)
		MUST(pthread_create(&threads[i], NULL, restart_often,
				    applications[i % 2].scope));
	for (i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
	ktrigger_scheduler_quit(self->s);
	/* It returns only if no trigger or work is left. */
	EXPECT_EQ(0, ktrigger_scheduler_run(self->s));
	for (i = 0; i < 2; i++)
		ktrigger_scope_destroy(applications[i].scope);
	ktrigger_pool_destroy(pool);
}

TEST_HARNESS_MAIN
