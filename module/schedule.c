// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A schedule's life. */
#include <linux/cred.h>
#include <linux/random.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "schedule.h"
#include "trace.h"

#define CONFIG_FLAGS                                         \
	(KTRIGGER_SCHEDULE_SIGNAL | KTRIGGER_SCHEDULE_WAKE | \
	 KTRIGGER_SCHEDULE_GROUP)

static atomic64_t last_serial;

static void note_split(struct kt_core *core, u64 start, unsigned int shift,
		       u32 weight)
{
	trace_ktrigger_split(kt_schedule_of(core)->serial, start, shift,
			     weight);
}

static const struct kt_owner core_owner = {
	.release = kt_memory_release,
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
