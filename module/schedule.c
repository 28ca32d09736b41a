// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A schedule's life and its memory. */
#include <linux/cred.h>
#include <linux/random.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "schedule.h"
#include "trace.h"

/* At a cgroup's limit, fail the add and kill nobody. */
#define KT_GFP (GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

#define FREE_RUN 32

#define CONFIG_FLAGS                                         \
	(KTRIGGER_SCHEDULE_SIGNAL | KTRIGGER_SCHEDULE_WAKE | \
	 KTRIGGER_SCHEDULE_GROUP)

static atomic64_t last_serial;

static struct kt_schedule *schedule_of(struct kt_core *core)
{
	return container_of(core, struct kt_schedule, core);
}

/* Whole pages come at half the cost of slab objects. */
static bool is_whole_page(struct kt_memory memory)
{
	return memory.page && memory.size == PAGE_SIZE;
}

static void *allocate_memory(struct kt_memory memory)
{
	if (is_whole_page(memory))
		return (void *)__get_free_page(KT_GFP);
	return kvzalloc(memory.size, KT_GFP);
}

/*
 * After a long run of frees, the page allocator drains its lists thousands of
 * pages at a time, with interrupts off for half a millisecond. An allocation
 * now and then ends the run, and keeps those batches small.
 */
static void free_page_gently(unsigned long page)
{
	free_page(page);
	if (!(page / PAGE_SIZE % FREE_RUN))
		free_page(__get_free_page(GFP_NOWAIT | __GFP_NOWARN));
}

static void release_memory(struct kt_core *core, struct kt_memory memory)
{
	if (is_whole_page(memory))
		free_page_gently((unsigned long)memory.base);
	else
		kvfree(memory.base);
	kt_uncharge(schedule_of(core)->account, KT_MEMORY, memory.size);
	if (in_task())
		cond_resched();
}

static void note_split(struct kt_core *core, u64 start, unsigned int shift,
		       u32 weight)
{
	trace_ktrigger_split(schedule_of(core)->serial, start, shift, weight);
}

static const struct kt_owner core_owner = {
	.release = release_memory,
	.splitting = note_split,
};

static int check_config(const struct ktrigger_config *config, kgid_t *group)
{
	bool has_group = config->flags & KTRIGGER_SCHEDULE_GROUP;

	if (!kt_clock_valid(config->clock) || config->flags & ~CONFIG_FLAGS ||
	    config->slack > KT_TIME_MAX || config->mode & ~0666 ||
	    (config->group && !has_group) ||
	    (!config->name[0] && (config->mode || has_group)))
		return -EINVAL;

	*group = current_egid();
	if (has_group) {
		*group = make_kgid(current_user_ns(), config->group);
		if (!gid_valid(*group))
			return -EINVAL;
		if (!in_egroup_p(*group) && !capable(CAP_CHOWN))
			return -EPERM;
	}
	return config->flags & KTRIGGER_SCHEDULE_WAKE ?
		       kt_suspend_check(config) :
		       0;
}

static void set_up(struct kt_schedule *schedule)
{
	kref_init(&schedule->refs);
	schedule->serial = atomic64_inc_return(&last_serial);
	RB_CLEAR_NODE(&schedule->by_name);
	init_waitqueue_head(&schedule->wait);
	mutex_init(&schedule->lock);
	kt_core_init(&schedule->core, &core_owner, get_random_u32());
	kt_core_set_slack(&schedule->core, schedule->config.slack);
	kt_timer_setup(schedule);
	if (kt_is_waking(schedule))
		kt_suspend_watch(schedule);
}

struct kt_schedule *kt_schedule_create(const struct ktrigger_config *config)
{
	struct kt_schedule *schedule;
	struct kt_account *account;
	kgid_t group;
	int error;

	error = check_config(config, &group);
	if (error)
		return ERR_PTR(error);
	account = kt_account_get(current_euid());
	if (!account)
		return ERR_PTR(-ENOMEM);
	error = kt_charge(account, KT_SCHEDULES, 1);
	if (error)
		goto put_account;
	error = kt_charge(account, KT_MEMORY, sizeof(*schedule));
	if (error)
		goto uncharge_schedule;
	schedule = kvzalloc(sizeof(*schedule), KT_GFP);
	if (!schedule) {
		error = -ENOMEM;
		goto uncharge_memory;
	}

	schedule->config = *config;
	schedule->owner = current_euid();
	schedule->group = group;
	schedule->account = account;
	set_up(schedule);
	return schedule;

uncharge_memory:
	kt_uncharge(account, KT_MEMORY, sizeof(*schedule));
uncharge_schedule:
	kt_uncharge(account, KT_SCHEDULES, 1);
put_account:
	kt_account_put(account);
	return ERR_PTR(error);
}

/* Drop every trigger. The shell stays for the files that are bound to it. */
int kt_schedule_kill(struct kt_schedule *schedule)
{
	int error = kt_lock(schedule);

	if (error)
		return error;
	spin_lock_irq(&schedule->wait.lock);
	WRITE_ONCE(schedule->dead, true);
	spin_unlock_irq(&schedule->wait.lock);
	kt_unlock(schedule);
	wake_up_all(&schedule->wait);

	/* From here on kt_lock() fails, which leaves the rest to us alone. */
	if (kt_is_waking(schedule))
		kt_suspend_unwatch(schedule);
	kt_timer_stop(schedule);
	if (kt_is_signalling(schedule))
		kt_signal_drop_all(schedule);
	kt_core_destroy(&schedule->core);
	kt_uncharge(schedule->account, KT_TRIGGERS, schedule->charged_triggers);
	kt_uncharge(schedule->account, KT_SCHEDULES, 1);
	return 0;
}

static void free_schedule(struct kref *refs)
{
	struct kt_schedule *schedule = container_of(refs, struct kt_schedule,
						    refs);

	kt_schedule_kill(schedule);
	kt_uncharge(schedule->account, KT_MEMORY, sizeof(*schedule));
	kt_account_put(schedule->account);
	mutex_destroy(&schedule->lock);
	kvfree(schedule);
}

void kt_schedule_put(struct kt_schedule *schedule)
{
	kref_put(&schedule->refs, free_schedule);
}

/* Drops the lock while it allocates, and returns with it even if now dead. */
static int grow(struct kt_schedule *schedule, struct kt_memory memory)
{
	int error = kt_charge(schedule->account, KT_MEMORY, memory.size);

	if (error)
		return error;
	kt_unlock(schedule);
	memory.base = allocate_memory(memory);
	kt_lock_even_if_dead(schedule);

	if (!memory.base) {
		kt_uncharge(schedule->account, KT_MEMORY, memory.size);
		error = -ENOMEM;
	} else if (schedule->dead) {
		release_memory(&schedule->core, memory);
	} else {
		kt_core_supply(&schedule->core, memory);
	}
	return schedule->dead ? -ENODEV : error;
}

/*
 * Find memory and quota for up to @count more triggers, and return for how
 * many, or why for none. kt_schedule_update() gives back what goes unused.
 */
int kt_schedule_admit(struct kt_schedule *schedule, u32 count)
{
	struct kt_memory memory;
	int error = 0, admitted;

	lockdep_assert_held(&schedule->lock);

	for (;;) {
		count = kt_core_fits(&schedule->core, count);
		if (!count)
			return error ?: -EFBIG;
		if (!kt_core_wants(&schedule->core, count, &memory))
			break;
		if (error)
			count /= 2;
		else
			error = grow(schedule, memory);
		if (error == -ENODEV)
			return error;
	}

	admitted = kt_charge_some(schedule->account, KT_TRIGGERS, 1, count);
	if (admitted > 0)
		schedule->charged_triggers += admitted;
	return admitted;
}

/*
 * Bring the quota and the timers in line after @handled triggers were edited or
 * fired. Returns whether a firing may be due.
 */
bool kt_schedule_update(struct kt_schedule *schedule, u64 now, u32 handled)
{
	u32 live = kt_core_live(&schedule->core);
	struct kt_plan plan;

	kt_assert_locked(schedule);

	if (schedule->charged_triggers != live) {
		kt_uncharge(schedule->account, KT_TRIGGERS,
			    schedule->charged_triggers - live);
		schedule->charged_triggers = live;
	}
	plan = kt_core_plan(&schedule->core, now, handled, schedule->paused);
	kt_timer_follow(schedule, plan, now);
	return plan.fire_at <= now;
}

int kt_schedule_set_paused(struct kt_schedule *schedule, bool paused)
{
	int error = kt_lock(schedule);

	if (error)
		return error;
	schedule->paused = paused;
	kt_schedule_update(schedule, kt_now(schedule), 0);
	kt_unlock(schedule);
	kt_suspend_follow(schedule);
	return 0;
}
