/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Scopes: triggers and work that start and stop as one, such as an application
 * among others in a server. Name a scope in a struct ktrigger_action.
 */
#ifndef KTRIGGER_SCOPE_H
#define KTRIGGER_SCOPE_H

#include <ktrigger/scheduler.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct ktrigger_scope_hooks - called by start and stop; any may be NULL
 * @before_start: acquire what the scope needs. A negative errno keeps it
 *	stopped, and no other hook is called.
 * @after_start: add its triggers. A negative errno stops it again.
 * @before_stop: its triggers and work are still running
 * @after_stop: none of its callbacks is running or will run
 * @data: for the hooks
 */
struct ktrigger_scope_hooks {
	int (*before_start)(struct ktrigger_scope *scope, void *data);
	int (*after_start)(struct ktrigger_scope *scope, void *data);
	void (*before_stop)(struct ktrigger_scope *scope, void *data);
	void (*after_stop)(struct ktrigger_scope *scope, void *data);
	void *data;
};

/* Create a stopped scope. @hooks is copied, and may be NULL. */
int ktrigger_scope_create(struct ktrigger_scope **scope,
			  struct ktrigger_scheduler *scheduler,
			  const struct ktrigger_scope_hooks *hooks);

/* Stop and free a scope, or do nothing with NULL. Not for its own callbacks. */
void ktrigger_scope_destroy(struct ktrigger_scope *scope);

/*
 * Start lets triggers and work into the scope, and returns a hook's failure.
 * Stop cancels its triggers, releases its work and waits for all its callbacks,
 * leaving other scopes alone. A stopped scope can be started again.
 *
 * Starting or stopping twice is no error, and either waits for another thread's
 * start or stop. From the scope's own callbacks and hooks they fail with
 * -EDEADLK, as they would wait for themselves.
 */
int ktrigger_scope_start(struct ktrigger_scope *scope);
int ktrigger_scope_stop(struct ktrigger_scope *scope);

struct ktrigger_scheduler *
ktrigger_scope_scheduler(const struct ktrigger_scope *scope);

#ifdef __cplusplus
}
#endif

#endif /* KTRIGGER_SCOPE_H */
