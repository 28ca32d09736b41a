// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The process engine: the module's core on a timerfd. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "../../module/core/core.h"
#include "fail.h"
#include "read_clock.h"
#include "engine.h"

/* How many steps of splitting a read that finds nothing due may do. */
#define IDLE_STEPS 16

struct kt_process {
	/* Constant. */
	struct ktrigger handle;
	struct ktrigger_config config;

	/* Guards all below. */
	pthread_mutex_t lock;
	bool paused;
	bool dead;
	/* When the timerfd expires; zero once it is known to have. */
	u64 timer_at;
	u64 wakeups;
	struct kt_core core;
};

static struct kt_process *process_of(struct ktrigger *handle)
{
	return container_of(handle, struct kt_process, handle);
}

static int lock(struct kt_process *process)
{
	pthread_mutex_lock(&process->lock);
	if (!process->dead)
		return 0;
	pthread_mutex_unlock(&process->lock);
	return -ENODEV;
}

static void unlock(struct kt_process *process)
{
	pthread_mutex_unlock(&process->lock);
}

/* A timerfd refuses TAI, which runs whole seconds ahead of realtime. */
static u64 tai_to_realtime(u64 time)
{
	int64_t seconds = read_clock_offset(CLOCK_TAI) /
			  (int64_t)KTRIGGER_SECOND;

	return kt_minus(time, seconds * KTRIGGER_SECOND);
}

/* Setting a timerfd also clears it, so nobody has to read it. */
static void set_timer(struct kt_process *process, u64 at)
{
	struct itimerspec timer = {};

	process->timer_at = at;
	if (at != KT_NEVER) {
		if (process->config.clock == CLOCK_TAI)
			at = tai_to_realtime(at);
		/* Zero would disarm it. */
		timer.it_value = timespec_of(at ?: 1);
	}
	timerfd_settime(process->handle.fd, TFD_TIMER_ABSTIME, &timer, NULL);
}

/* When the descriptor should next be readable for each reason: zero for now. */
static struct kt_plan next_wakes(struct kt_process *process, u64 now,
				 u32 handled)
{
	struct kt_plan plan = kt_core_plan(&process->core, now, handled,
					   process->paused);

	if (plan.fire_at <= now)
		plan.fire_at = 0;
	else if (plan.fire_at != KT_NEVER)
		plan.fire_at += process->config.slack;
	if (process->paused)
		plan.split_at = KT_NEVER;
	return plan;
}

static void update(struct kt_process *process, u64 now, u32 handled)
{
	struct kt_plan plan = next_wakes(process, now, handled);

	/* Each edit puts a split off; an early wake is cheaper than following. */
	if (plan.split_at < plan.fire_at) {
		if (plan.split_at < process->timer_at)
			set_timer(process, plan.split_at);
	} else if (plan.fire_at != process->timer_at) {
		set_timer(process, plan.fire_at);
	}
}

static void release_memory(struct kt_core *core, struct kt_memory memory)
{
	(void)core;
	free(memory.base);
}

static int reserve(struct kt_core *core, u32 count)
{
	struct kt_memory memory;

	while (kt_core_wants(core, count, &memory)) {
		memory.base = memory.page ? malloc(memory.size) :
					    calloc(1, memory.size);
		if (!memory.base)
			return -ENOMEM;
		kt_core_supply(core, memory);
	}
	return 0;
}

/* Returns how many elements failed, or why none could be tried. */
static int apply(struct kt_core *core, struct kt_batch *batch, u64 now,
		 u32 *count, s32 *errors)
{
	switch (batch->edit) {
	case KT_ADD:
		*count = kt_core_fits(core, *count);
		return (*count ? reserve(core, *count) : -EFBIG) ?:
			       (int)kt_core_add(core, now, batch->items, *count,
						(u64 *)batch->ids, errors);
	case KT_MOVE:
		return (int)kt_core_move(core, now, batch->items, *count,
					 errors);
	default:
		return (int)kt_core_cancel(core, batch->items, *count, errors);
	}
}

static int process_edit(struct ktrigger *handle, struct kt_batch *batch)
{
	struct kt_process *process = process_of(handle);
	u32 count = kt_min(batch->count, KT_CHUNK);
	s32 unwanted[KT_CHUNK], *errors = batch->errors ?: unwanted;
	int failed = lock(process);
	u64 now;

	if (failed)
		return failed;
	now = ktrigger_now(handle);
	memset(errors, 0, count * sizeof(*errors));
	failed = apply(&process->core, batch, now, &count, errors);
	update(process, now, count);
	unlock(process);

	if (failed < 0)
		return failed;
	for (u32 i = 0; failed && !batch->error; i++)
		batch->error = errors[i];
	return (int)count;
}

static size_t take_due(struct kt_process *process, u64 now,
		       struct ktrigger_firing *firings, size_t capacity)
{
	struct kt_core *core = &process->core;
	size_t done = 0;
	u32 taken;

	capacity = kt_min(capacity, kt_core_read_limit(core, now));
	do {
		taken = kt_core_take(core, now, firings + done,
				     kt_min(capacity - done, KT_CHUNK));
		kt_core_settle(core, now, firings + done, taken, taken);
		done += taken;
		/* Firings in hand do not wait for a split; no firings must. */
	} while (done ? taken == KT_CHUNK && done < capacity :
			kt_core_plan(core, now, 0, false).fire_at <= now);
	return done;
}

static ssize_t process_read(struct ktrigger *handle,
			    struct ktrigger_firing *firings, size_t capacity)
{
	struct kt_process *process = process_of(handle);
	int error = capacity ? lock(process) : -EINVAL;
	struct kt_plan plan;
	size_t done = 0;
	u64 now;

	if (error)
		return error;
	now = ktrigger_now(handle);
	if (process->timer_at && process->timer_at <= now)
		process->wakeups++;
	if (!process->paused)
		done = take_due(process, now, firings, capacity);
	for (int step = 0; !done && step < IDLE_STEPS &&
			   kt_core_idle(&process->core, now, process->paused);
	     step++)
		now = ktrigger_now(handle);
	/* Even unchanged: that clears a stale expiry, or gives a new edge. */
	plan = next_wakes(process, now, kt_min(done, KT_CHUNK));
	set_timer(process, kt_min(plan.fire_at, plan.split_at));
	unlock(process);
	return done ? (ssize_t)done : -EAGAIN;
}

static int list_triggers(struct kt_core *core, struct ktrigger_list *list)
{
	struct ktrigger_info *infos = (void *)(uintptr_t)list->items;
	u32 count = 0;

	if (!list->capacity)
		return -EINVAL;
	while (!count && list->cursor != KT_WALK_END)
		count = kt_core_list(core, &list->cursor, infos,
				     kt_min(list->capacity, KT_CHUNK));
	return (int)count;
}

static void get_status(struct kt_process *process,
		       struct ktrigger_status *status)
{
	*status = (struct ktrigger_status){
		.config = process->config,
		.owner = geteuid(),
		.access = KTRIGGER_ACCESS_READ | KTRIGGER_ACCESS_WRITE,
		.now = ktrigger_now(&process->handle),
		.wakeups = process->wakeups,
		.memory = sizeof(*process),
	};
	status->config.group = getegid();
	if (process->paused)
		status->config.flags |= KTRIGGER_SCHEDULE_PAUSED;
	kt_core_status(&process->core, status);
}

static int control_locked(struct kt_process *process, unsigned long command,
			  void *argument)
{
	struct kt_core *core = &process->core;

	switch (command) {
	case KTRIGGER_IOC_GET:
		return kt_core_get(core, ((struct ktrigger_info *)argument)->id,
				   argument);
	case KTRIGGER_IOC_LIST:
		return list_triggers(core, argument);
	case KTRIGGER_IOC_STATUS:
		get_status(process, argument);
		return 0;
	case KTRIGGER_IOC_BUCKETS:
		memset(argument, 0, sizeof(struct ktrigger_buckets));
		for (u32 cursor = 0; cursor != KT_WALK_END;)
			kt_core_count_buckets(core, &cursor, argument);
		return 0;
	case KTRIGGER_IOC_PAUSE:
	case KTRIGGER_IOC_RESUME:
		process->paused = command == KTRIGGER_IOC_PAUSE;
		update(process, ktrigger_now(&process->handle), 0);
		return 0;
	case KTRIGGER_IOC_DESTROY:
		process->dead = true;
		kt_core_destroy(core);
		set_timer(process, 0);
		return 0;
	default:
		return -EOPNOTSUPP;
	}
}

static int process_control(struct ktrigger *handle, unsigned long command,
			   void *argument)
{
	struct kt_process *process = process_of(handle);
	int result = lock(process);

	if (result)
		return result;
	result = control_locked(process, command, argument);
	unlock(process);
	return result;
}

static void process_close(struct ktrigger *handle)
{
	struct kt_process *process = process_of(handle);

	/* Only a fork in mid-call leaves it locked, and the core half-edited. */
	if (!pthread_mutex_trylock(&process->lock)) {
		if (!process->dead)
			kt_core_destroy(&process->core);
		unlock(process);
	}
	close(handle->fd);
	free(process);
}

static const struct kt_engine process_engine = {
	.kind = KTRIGGER_ENGINE_PROCESS,
	.edit = process_edit,
	.read = process_read,
	.control = process_control,
	.close = process_close,
};

int kt_process_create(struct ktrigger **handle,
		      const struct ktrigger_config *config,
		      struct ktrigger_error *error)
{
	static const struct kt_owner owner = { .release = release_memory };
	clockid_t clock = (clockid_t)config->clock;
	struct kt_process *process;
	int fd;

	if (!kt_clock_valid(clock) || config->slack > KT_TIME_MAX ||
	    config->flags || config->mode || config->group)
		return kt_fail(
			error, -EINVAL,
			"cannot create schedule: bad clock, flags or slack, or a mode or a group without a name");

	fd = timerfd_create(clock == CLOCK_TAI ? CLOCK_REALTIME : clock,
			    TFD_NONBLOCK | TFD_CLOEXEC);
	if (fd < 0)
		return kt_fail(error, -errno, "cannot create a timerfd: %m");
	process = calloc(1, sizeof(*process));
	if (!process) {
		close(fd);
		return kt_fail(error, -ENOMEM, "out of memory");
	}

	process->handle.engine = &process_engine;
	process->handle.fd = fd;
	process->handle.clock = clock;
	process->config = *config;
	process->timer_at = KT_NEVER;
	pthread_mutex_init(&process->lock, NULL);
	kt_core_init(&process->core, &owner, ktrigger_now(&process->handle));
	kt_core_set_slack(&process->core, config->slack);
	*handle = &process->handle;
	return 0;
}
