/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The work pool: bounded threads for actions that take long. Name a pool in a
 * struct ktrigger_action. Several schedulers may share one.
 *
 * Work is released when its trigger is cancelled, its scope stops, or its pool
 * or scheduler is destroyed. Queued work is then dropped, and running work is
 * asked to return soon.
 */
#ifndef KTRIGGER_POOL_H
#define KTRIGGER_POOL_H

#include <ktrigger/scheduler.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Create a pool of 1 to 4,096 @threads, started as needed and with signals
 * blocked: work that starts a program should unblock them for it. Up to @queue
 * more pieces of work may wait for a thread.
 */
int ktrigger_pool_create(struct ktrigger_pool **pool, unsigned int threads,
			 unsigned int queue, struct ktrigger_error *error);

/*
 * Release all its work, wait for that, and free the pool; or do nothing with
 * NULL. Triggers that still name it are refused. Not for its own work.
 */
void ktrigger_pool_destroy(struct ktrigger_pool *pool);

/*
 * Run @action once, as soon as its pool has a thread free. Fails with:
 *   -EAGAIN     the pool is full
 *   -ESHUTDOWN  the scope is stopped, or the pool is being destroyed
 *   -EINVAL     no pool or no action
 */
int ktrigger_submit(struct ktrigger_scheduler *scheduler,
		    const struct ktrigger_action *action);

/* Has this work been asked to return? Never so outside a pool. */
bool ktrigger_released(const struct ktrigger_event *event);

/* A descriptor that polls POLLIN once it has; -1 outside a pool. Only poll it. */
int ktrigger_release_fd(const struct ktrigger_event *event);

/* Sleep for @duration and return zero, or -ECANCELED as soon as released. */
int ktrigger_sleep(const struct ktrigger_event *event, uint64_t duration);

#ifdef __cplusplus
}
#endif

#endif /* KTRIGGER_POOL_H */
