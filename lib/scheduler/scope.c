// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Scopes: groups of plans that start and stop as one. */
#include <errno.h>
#include <stdlib.h>

#include "plan.h"

void kt_scope_enter(struct ktrigger_scope *scope, struct kt_visit *visit)
{
	visit->thread = pthread_self();
	LIST_INSERT_HEAD(&scope->visits, visit, link);
	kt_unlock(&scope->scheduler->lock);
}

void kt_scope_leave(struct ktrigger_scope *scope, struct kt_visit *visit)
{
	kt_lock(&scope->scheduler->lock);
	LIST_REMOVE(visit, link);
}

void kt_scope_drain(struct ktrigger_scope *scope)
{
	scope->started = false;
	while (!LIST_EMPTY(&scope->plans))
		kt_plan_cancel(LIST_FIRST(&scope->plans));
	while (scope->unfinished)
		kt_lock_await(&scope->scheduler->lock);
}

static int call_start_hook(struct ktrigger_scope *scope,
			   int (*hook)(struct ktrigger_scope *, void *))
{
	struct kt_visit visit;
	int ret;

	if (!hook)
		return 0;
	kt_scope_enter(scope, &visit);
	ret = hook(scope, scope->hooks.data);
	kt_scope_leave(scope, &visit);
	return ret < 0 ? ret : 0;
}

static void call_stop_hook(struct ktrigger_scope *scope,
			   void (*hook)(struct ktrigger_scope *, void *))
{
	struct kt_visit visit;

	if (!hook)
		return;
	kt_scope_enter(scope, &visit);
	hook(scope, scope->hooks.data);
	kt_scope_leave(scope, &visit);
}

static void stop(struct ktrigger_scope *scope)
{
	call_stop_hook(scope, scope->hooks.before_stop);
	kt_scope_drain(scope);
	call_stop_hook(scope, scope->hooks.after_stop);
}

static int start(struct ktrigger_scope *scope)
{
	int ret;

	ret = call_start_hook(scope, scope->hooks.before_start);
	if (ret)
		return ret;
	scope->started = true;
	ret = call_start_hook(scope, scope->hooks.after_start);
	if (ret)
		stop(scope);
	return ret;
}

static bool is_inside(const struct ktrigger_scope *scope)
{
	struct kt_visit *visit;

	LIST_FOREACH(visit, &scope->visits, link) {
		if (pthread_equal(visit->thread, pthread_self()))
			return true;
	}
	return false;
}

static int change(struct ktrigger_scope *scope, bool started)
{
	struct kt_lock *lock = &scope->scheduler->lock;
	int ret = 0;

	kt_lock(lock);
	if (is_inside(scope)) {
		kt_unlock(lock);
		return -EDEADLK;
	}
	while (scope->changing)
		kt_lock_await(lock);
	scope->changing = true;
	if (started && !scope->started)
		ret = start(scope);
	else if (!started && scope->started)
		stop(scope);
	scope->changing = false;
	kt_lock_announce(lock);
	kt_unlock(lock);
	return ret;
}

int ktrigger_scope_start(struct ktrigger_scope *scope)
{
	return change(scope, true);
}

int ktrigger_scope_stop(struct ktrigger_scope *scope)
{
	return change(scope, false);
}

int ktrigger_scope_create(struct ktrigger_scope **scope,
			  struct ktrigger_scheduler *scheduler,
			  const struct ktrigger_scope_hooks *hooks)
{
	struct ktrigger_scope *made = calloc(1, sizeof(*made));

	if (!made)
		return -ENOMEM;
	made->scheduler = scheduler;
	if (hooks)
		made->hooks = *hooks;
	*scope = made;
	return 0;
}

void ktrigger_scope_destroy(struct ktrigger_scope *scope)
{
	/* From its own callback, a leak is better than freeing it in use. */
	if (scope && (kt_scheduler_forked(scope->scheduler) ||
		      !ktrigger_scope_stop(scope)))
		free(scope);
}

struct ktrigger_scheduler *
ktrigger_scope_scheduler(const struct ktrigger_scope *scope)
{
	return scope->scheduler;
}
