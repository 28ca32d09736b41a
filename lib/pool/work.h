/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The pool as the scheduler sees it. */
#ifndef KT_POOL_WORK_H
#define KT_POOL_WORK_H

#include <ktrigger/pool.h>
#include <stdatomic.h>
#include <sys/queue.h>

/**
 * struct ktrigger_work - one piece of work; start it zeroed but for these
 * @call: does the work, unless it is dropped
 * @end: comes last, once the pool has let go of it
 */
struct ktrigger_work {
	void (*call)(struct ktrigger_work *work);
	void (*end)(struct ktrigger_work *work);

	/* Guarded by the pool's lock, though @call may read the last two. */
	TAILQ_ENTRY(ktrigger_work) link;
	bool queued;
	struct kt_worker *worker;
	atomic_bool released;
};

/* A reference keeps a destroyed pool's memory, so that it can still refuse. */
void kt_pool_get(struct ktrigger_pool *pool);
void kt_pool_put(struct ktrigger_pool *pool);

/* Queue @work, or fail with -ESHUTDOWN or, unless @past_limit, -EAGAIN. */
int kt_pool_queue(struct ktrigger_pool *pool, struct ktrigger_work *work,
		  bool past_limit);

/*
 * Take @work off the queue and return true: then it is the caller's to end. If
 * it is too late for that, @or_release asks the work to return.
 */
bool kt_pool_withdraw(struct ktrigger_pool *pool, struct ktrigger_work *work,
		      bool or_release);

#endif /* KT_POOL_WORK_H */
