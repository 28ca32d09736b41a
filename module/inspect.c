// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Seeing inside: triggers, counters, buckets, the named schedules, fdinfo. */
#include <linux/cred.h>
#include <linux/sched/signal.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "device.h"
#include "registry.h"

/* Few enough for the stack, so that they are copied out without the lock. */
#define LIST_CHUNK 16

static int copy_out(struct kt_argument to, const void *from, size_t size)
{
	if (copy_to_user(to.pointer, from, size) ||
	    clear_user(to.pointer + size, to.size - size))
		return -EFAULT;
	return 0;
}

static void present_info(const struct kt_file *file, struct ktrigger_info *info)
{
	if (kt_is_signalling(file->schedule))
		info->cookie = 0;
	if (!(info->flags & KTRIGGER_IDLE))
		info->due = kt_shift_time(info->due, file->offset);
}

long kt_ioctl_get(struct kt_file *file, struct kt_argument argument)
{
	struct kt_schedule *schedule = file->schedule;
	struct ktrigger_info info;
	int error = kt_copy_in(&info, sizeof(info), argument);

	if (error)
		return error;
	if (kt_lock(schedule))
		return -ENODEV;
	error = kt_core_get(&schedule->core, info.id, &info);
	kt_unlock(schedule);
	if (error)
		return error;
	present_info(file, &info);
	return copy_out(argument, &info, sizeof(info));
}

long kt_ioctl_list(struct kt_file *file, struct kt_argument argument)
{
	struct kt_schedule *schedule = file->schedule;
	struct ktrigger_info infos[LIST_CHUNK];
	struct ktrigger_info __user *items;
	struct ktrigger_list list;
	int error = kt_copy_in(&list, sizeof(list), argument);
	u32 done = 0;

	if (error)
		return error;
	if (!list.capacity)
		return -EINVAL;

	items = u64_to_user_ptr(list.items);
	while (done < list.capacity && list.cursor != KT_WALK_END) {
		u32 count = kt_min(list.capacity - done, LIST_CHUNK);

		error = kt_lock(schedule);
		if (error)
			return error;
		count = kt_core_list(&schedule->core, &list.cursor, infos,
				     count);
		kt_unlock(schedule);

		for (u32 i = 0; i < count; i++)
			present_info(file, &infos[i]);
		if (copy_to_user(items + done, infos, count * sizeof(*infos)))
			return -EFAULT;
		done += count;
		if (done && signal_pending(current))
			break;
		cond_resched();
	}
	error = copy_out(argument, &list, sizeof(list));
	return error ?: (long)done;
}

static int get_status(const struct kt_file *file, struct kt_schedule *schedule,
		      u32 access, struct ktrigger_status *status)
{
	struct user_namespace *users = current_user_ns();
	int error = kt_lock(schedule);

	if (error)
		return error;
	memset(status, 0, sizeof(*status));
	status->config = schedule->config;
	status->config.group = from_kgid_munged(users, schedule->group);
	if (schedule->paused)
		status->config.flags |= KTRIGGER_SCHEDULE_PAUSED;
	status->owner = from_kuid_munged(users, schedule->owner);
	status->access = access;
	status->now =
		kt_shift_time(kt_now(schedule),
			      kt_clock_offset(file, schedule->config.clock));
	status->memory = sizeof(*schedule);
	kt_core_status(&schedule->core, status);
	spin_lock_irq(&schedule->wait.lock);
	status->wakeups = schedule->wakeups;
	spin_unlock_irq(&schedule->wait.lock);
	kt_unlock(schedule);
	return 0;
}

long kt_ioctl_status(struct kt_file *file, struct kt_argument argument)
{
	struct ktrigger_status status;

	return get_status(file, file->schedule, file->access, &status) ?:
		       copy_out(argument, &status, sizeof(status));
}

long kt_ioctl_next_schedule(struct kt_file *file, struct kt_argument argument)
{
	struct ktrigger_status status;
	int error = kt_copy_in(&status, sizeof(status), argument);

	if (error)
		return error;
	/* One that is destroyed meanwhile has left the registry: ask again. */
	do {
		struct kt_schedule *schedule =
			kt_registry_next(status.owner, status.config.name);

		if (IS_ERR(schedule))
			return PTR_ERR(schedule);
		error = get_status(file, schedule, kt_granted_access(schedule),
				   &status);
		kt_schedule_put(schedule);
	} while (error);
	return copy_out(argument, &status, sizeof(status));
}

long kt_ioctl_buckets(struct kt_file *file, struct kt_argument argument)
{
	struct kt_schedule *schedule = file->schedule;
	struct ktrigger_buckets buckets = {};

	for (u32 cursor = 0; cursor != KT_WALK_END; cond_resched()) {
		int error = fatal_signal_pending(current) ? -EINTR :
							    kt_lock(schedule);

		if (error)
			return error;
		kt_core_count_buckets(&schedule->core, &cursor, &buckets);
		kt_unlock(schedule);
	}
	return copy_out(argument, &buckets, sizeof(buckets));
}

void kt_show_fdinfo(struct seq_file *out, struct file *filp)
{
	struct kt_file *file = filp->private_data;
	struct kt_schedule *schedule = kt_bound(file, 0);
	struct ktrigger_status status;

	if (IS_ERR(schedule) || get_status(file, schedule, 0, &status))
		return;
	seq_printf(out, "ktrigger-serial:\t%llu\n", schedule->serial);
	seq_printf(out, "ktrigger-name:\t%s\n", status.config.name);
	seq_printf(out, "ktrigger-clock:\t%u\n", status.config.clock);
	seq_printf(out, "ktrigger-live:\t%llu\n", status.live);
	seq_printf(out, "ktrigger-fired:\t%llu\n", status.fired);
	seq_printf(out, "ktrigger-missed:\t%llu\n", status.missed);
	seq_printf(out, "ktrigger-wakeups:\t%llu\n", status.wakeups);
	seq_printf(out, "ktrigger-memory:\t%llu\n", status.memory);
}
