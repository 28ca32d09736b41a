// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The work pool: its threads, its queue, and asking work to return. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#include "fail.h"
#include "read_clock.h"
#include "../thread.h"
#include "work.h"

#define MOST_THREADS 4096

struct kt_worker {
	struct ktrigger_pool *pool;
	pthread_t thread;
	int release_fd;
	struct ktrigger_work *work; /* guarded by the pool's lock */
};

struct ktrigger_pool {
	atomic_size_t references;
	pid_t pid;
	unsigned int threads;
	size_t limit; /* on @taken */

	pthread_mutex_t lock; /* guards the rest */
	pthread_cond_t wanted;

	TAILQ_HEAD(, ktrigger_work) queue;
	size_t taken; /* work that is queued or running */
	unsigned int started;
	bool closing;
	struct kt_worker workers[];
};

static void dequeue(struct ktrigger_pool *pool, struct ktrigger_work *work)
{
	TAILQ_REMOVE(&pool->queue, work, link);
	work->queued = false;
}

static void do_work(struct kt_worker *worker, struct ktrigger_work *work)
{
	struct ktrigger_pool *pool = worker->pool;
	eventfd_t count;

	dequeue(pool, work);
	worker->work = work;
	work->worker = worker;
	pthread_mutex_unlock(&pool->lock);
	work->call(work);
	pthread_mutex_lock(&pool->lock);
	worker->work = NULL;
	work->worker = NULL;
	if (work->released)
		eventfd_read(worker->release_fd, &count);
	/* Before the end, so that whoever it wakes finds the room. */
	pool->taken--;
	pthread_mutex_unlock(&pool->lock);
	work->end(work);
	pthread_mutex_lock(&pool->lock);
}

static void *worker_main(void *argument)
{
	struct kt_worker *worker = argument;
	struct ktrigger_pool *pool = worker->pool;

	pthread_mutex_lock(&pool->lock);
	while (!pool->closing) {
		if (TAILQ_EMPTY(&pool->queue))
			pthread_cond_wait(&pool->wanted, &pool->lock);
		else
			do_work(worker, TAILQ_FIRST(&pool->queue));
	}
	pthread_mutex_unlock(&pool->lock);
	return NULL;
}

static int add_worker(struct ktrigger_pool *pool)
{
	struct kt_worker *worker = &pool->workers[pool->started];
	int ret;

	worker->pool = pool;
	worker->release_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	if (worker->release_fd < 0)
		return -errno;
	ret = kt_thread_start(&worker->thread, "ktrigger-pool", worker_main,
			      worker);
	if (ret)
		close(worker->release_fd);
	else
		pool->started++;
	return ret;
}

int ktrigger_pool_create(struct ktrigger_pool **pool, unsigned int threads,
			 unsigned int queue, struct ktrigger_error *error)
{
	struct ktrigger_pool *made;
	int ret;

	if (!threads || threads > MOST_THREADS)
		return kt_fail(error, -EINVAL,
			       "a pool has 1 to %d threads, not %u",
			       MOST_THREADS, threads);
	made = calloc(1, sizeof(*made) + threads * sizeof(*made->workers));
	if (!made)
		return kt_fail(error, -ENOMEM, "out of memory");
	made->references = 1;
	made->pid = getpid();
	made->threads = threads;
	made->limit = threads + MIN(queue, SIZE_MAX - threads);
	pthread_mutex_init(&made->lock, NULL);
	pthread_cond_init(&made->wanted, NULL);
	TAILQ_INIT(&made->queue);

	/* With one thread for certain, work that was taken always runs. */
	ret = add_worker(made);
	if (ret) {
		kt_pool_put(made);
		return kt_fail(error, ret, "cannot start a pool's thread: %s",
			       strerrordesc_np(-ret));
	}
	*pool = made;
	return 0;
}

void kt_pool_get(struct ktrigger_pool *pool)
{
	pool->references++;
}

void kt_pool_put(struct ktrigger_pool *pool)
{
	if (--pool->references)
		return;
	pthread_cond_destroy(&pool->wanted);
	pthread_mutex_destroy(&pool->lock);
	free(pool);
}

int kt_pool_queue(struct ktrigger_pool *pool, struct ktrigger_work *work,
		  bool past_limit)
{
	int ret = 0;

	pthread_mutex_lock(&pool->lock);
	if (pool->closing) {
		ret = -ESHUTDOWN;
	} else if (pool->taken >= pool->limit && !past_limit) {
		ret = -EAGAIN;
	} else {
		TAILQ_INSERT_TAIL(&pool->queue, work, link);
		work->queued = true;
		/* If no thread can be had, the work waits for one we have. */
		if (++pool->taken > pool->started &&
		    pool->started < pool->threads)
			add_worker(pool);
		pthread_cond_signal(&pool->wanted);
	}
	pthread_mutex_unlock(&pool->lock);
	return ret;
}

static void release(struct ktrigger_work *work)
{
	work->released = true;
	if (work->worker)
		eventfd_write(work->worker->release_fd, 1);
}

static bool withdraw(struct ktrigger_pool *pool, struct ktrigger_work *work)
{
	if (!work->queued)
		return false;
	dequeue(pool, work);
	pool->taken--;
	return true;
}

bool kt_pool_withdraw(struct ktrigger_pool *pool, struct ktrigger_work *work,
		      bool or_release)
{
	bool withdrawn;

	pthread_mutex_lock(&pool->lock);
	withdrawn = withdraw(pool, work);
	if (!withdrawn && or_release)
		release(work);
	pthread_mutex_unlock(&pool->lock);
	return withdrawn;
}

static void shut_down(struct ktrigger_pool *pool)
{
	struct ktrigger_work *work;
	unsigned int i;

	pthread_mutex_lock(&pool->lock);
	pool->closing = true;
	pthread_cond_broadcast(&pool->wanted);
	for (i = 0; i < pool->started; i++) {
		if (pool->workers[i].work)
			release(pool->workers[i].work);
	}
	while ((work = TAILQ_FIRST(&pool->queue))) {
		withdraw(pool, work);
		pthread_mutex_unlock(&pool->lock);
		work->end(work);
		pthread_mutex_lock(&pool->lock);
	}
	pthread_mutex_unlock(&pool->lock);

	for (i = 0; i < pool->started; i++)
		pthread_join(pool->workers[i].thread, NULL);
}

void ktrigger_pool_destroy(struct ktrigger_pool *pool)
{
	bool forked;
	unsigned int i;

	if (!pool)
		return;
	/* A child has none of the threads, and would wait for them for ever. */
	forked = pool->pid != getpid();
	if (!forked)
		shut_down(pool);
	for (i = 0; i < pool->started; i++)
		close(pool->workers[i].release_fd);
	if (forked)
		free(pool);
	else
		kt_pool_put(pool);
}

bool ktrigger_released(const struct ktrigger_event *event)
{
	return event->work && event->work->released;
}

int ktrigger_release_fd(const struct ktrigger_event *event)
{
	return event->work ? event->work->worker->release_fd : -1;
}

int ktrigger_sleep(const struct ktrigger_event *event, uint64_t duration)
{
	struct pollfd release = { ktrigger_release_fd(event), POLLIN, 0 };
	uint64_t start = ktrigger_boottime(), slept = 0;

	while (slept < duration && !ktrigger_released(event)) {
		/* ppoll() does not count a suspend, so look up each hour. */
		const struct timespec timeout =
			timespec_of(MIN(duration - slept, KTRIGGER_HOUR));

		ppoll(&release, 1, &timeout, NULL);
		slept = ktrigger_boottime() - start;
	}
	return ktrigger_released(event) ? -ECANCELED : 0;
}
