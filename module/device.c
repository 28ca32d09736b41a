// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Opening and closing the device, binding a file, and dispatching ioctls. */
#include <linux/module.h>
#include <linux/nospec.h>
#include <linux/slab.h>
#include <linux/time_namespace.h>

#include "device.h"
#include "registry.h"

static int kt_open(struct inode *inode, struct file *filp)
{
	struct kt_file *file = kzalloc(sizeof(*file), GFP_KERNEL_ACCOUNT);
	struct timespec64 monotonic = {}, boottime = {};

	if (!file)
		return -ENOMEM;

	timens_add_monotonic(&monotonic);
	timens_add_boottime(&boottime);
	file->monotonic_offset = timespec64_to_ns(&monotonic);
	file->boottime_offset = timespec64_to_ns(&boottime);
	if (filp->f_mode & FMODE_READ)
		file->access |= KTRIGGER_ACCESS_READ;
	if (filp->f_mode & FMODE_WRITE)
		file->access |= KTRIGGER_ACCESS_WRITE;
	mutex_init(&file->lock);
	init_waitqueue_head(&file->early_pollers);

	filp->private_data = file;
	filp->f_mode |= FMODE_NOWAIT;
	return stream_open(inode, filp);
}

static int kt_release(struct inode *inode, struct file *filp)
{
	struct kt_file *file = filp->private_data;

	if (file->schedule) {
		kt_drop_eventfd(file);
		kt_stop_relay(file);
		kt_schedule_put(file->schedule);
	}
	mutex_destroy(&file->lock);
	kfree(file);
	return 0;
}

static int bind_file(struct kt_file *file, struct kt_schedule *schedule,
		     u32 access)
{
	lockdep_assert_held(&file->lock);

	if (IS_ERR(schedule))
		return PTR_ERR(schedule);
	file->access &= access;
	file->offset = kt_clock_offset(file, schedule->config.clock);
	/* Pairs with the acquire in kt_bound(). */
	smp_store_release(&file->schedule, schedule);
	kt_start_relay(file);
	return 0;
}

static long ioctl_create(struct kt_file *file, struct kt_argument argument)
{
	struct ktrigger_config config;
	int error = kt_copy_in(&config, sizeof(config), argument);

	if (error)
		return error;
	mutex_lock(&file->lock);
	error = file->schedule ? -EISCONN :
				 bind_file(file, kt_registry_create(&config),
					   KT_ACCESS_ALL);
	mutex_unlock(&file->lock);
	return error;
}

static long ioctl_open(struct kt_file *file, struct kt_argument argument)
{
	struct ktrigger_open request;
	int error = kt_copy_in(&request, sizeof(request), argument);

	if (error)
		return error;
	mutex_lock(&file->lock);
	error = file->schedule ? -EISCONN :
				 bind_file(file, kt_registry_open(&request),
					   request.access);
	mutex_unlock(&file->lock);
	return error;
}

static long ioctl_pause(struct kt_file *file, struct kt_argument unused)
{
	return kt_schedule_set_paused(file->schedule, true);
}

static long ioctl_resume(struct kt_file *file, struct kt_argument unused)
{
	return kt_schedule_set_paused(file->schedule, false);
}

static long ioctl_destroy(struct kt_file *file, struct kt_argument unused)
{
	return kt_registry_destroy(file->schedule);
}

/* What an ioctl needs, besides the bits of KTRIGGER_ACCESS_*. */
#define BOUND 0x10
#define CONTROL (BOUND | 0x20)
#define READS (BOUND | KTRIGGER_ACCESS_READ)
#define WRITES (BOUND | KTRIGGER_ACCESS_WRITE)

#define IOCTL(command, needs, handler) \
	[_IOC_NR(command)] = { command, needs, handler }

static const struct kt_ioctl {
	unsigned int command;
	unsigned int needs;
	long (*handler)(struct kt_file *file, struct kt_argument argument);
} ioctls[] = {
	IOCTL(KTRIGGER_IOC_CREATE, 0, ioctl_create),
	IOCTL(KTRIGGER_IOC_OPEN, 0, ioctl_open),
	IOCTL(KTRIGGER_IOC_ADD, WRITES, kt_ioctl_add),
	IOCTL(KTRIGGER_IOC_MOVE, WRITES, kt_ioctl_move),
	IOCTL(KTRIGGER_IOC_CANCEL, WRITES, kt_ioctl_cancel),
	IOCTL(KTRIGGER_IOC_GET, READS, kt_ioctl_get),
	IOCTL(KTRIGGER_IOC_LIST, READS, kt_ioctl_list),
	IOCTL(KTRIGGER_IOC_STATUS, BOUND, kt_ioctl_status),
	IOCTL(KTRIGGER_IOC_BUCKETS, BOUND, kt_ioctl_buckets),
	IOCTL(KTRIGGER_IOC_NEXT_SCHEDULE, 0, kt_ioctl_next_schedule),
	IOCTL(KTRIGGER_IOC_NOTIFY, READS, kt_ioctl_notify),
	IOCTL(KTRIGGER_IOC_PAUSE, CONTROL, ioctl_pause),
	IOCTL(KTRIGGER_IOC_RESUME, CONTROL, ioctl_resume),
	IOCTL(KTRIGGER_IOC_DESTROY, CONTROL, ioctl_destroy),
};

static long kt_ioctl(struct file *filp, unsigned int command,
		     unsigned long pointer)
{
	struct kt_argument argument = { (void __user *)pointer,
					_IOC_SIZE(command) };
	struct kt_file *file = filp->private_data;
	unsigned int number = _IOC_NR(command);
	const struct kt_ioctl *ioctl;
	struct kt_schedule *schedule;

	if (number >= ARRAY_SIZE(ioctls))
		return -ENOTTY;
	ioctl = &ioctls[array_index_nospec(number, ARRAY_SIZE(ioctls))];

	/* The size is part of the command, but arguments may grow. */
	if ((command ^ ioctl->command) & ~IOCSIZE_MASK ||
	    (argument.size && !_IOC_SIZE(ioctl->command)))
		return -ENOTTY;
	if (argument.size < _IOC_SIZE(ioctl->command))
		return -EINVAL;

	if (ioctl->needs) {
		schedule = kt_bound(file, ioctl->needs & KT_ACCESS_ALL);
		if (IS_ERR(schedule))
			return PTR_ERR(schedule);
		if (ioctl->needs == CONTROL && !kt_may_control(schedule))
			return -EPERM;
	}
	return ioctl->handler(file, argument);
}

const struct file_operations kt_device_operations = {
	.owner = THIS_MODULE,
	.open = kt_open,
	.release = kt_release,
	.read_iter = kt_read,
	.poll = kt_poll,
	.unlocked_ioctl = kt_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.show_fdinfo = kt_show_fdinfo,
};
