/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* An open file of the device, and the calls made on it. */
#ifndef KT_DEVICE_H
#define KT_DEVICE_H

#include <linux/fs.h>
#include <linux/poll.h>
#include <linux/uaccess.h>

#include "schedule.h"

struct kt_file {
	/* Constant: the opener's time namespace, less the host's. */
	s64 monotonic_offset;
	s64 boottime_offset;

	/* Guards binding and the eventfd. */
	struct mutex lock;

	/* Set once; the first is published last, with release order. */
	struct kt_schedule *schedule;
	u32 access;
	s64 offset;

	/* While there is an eventfd, the entry is on the schedule's queue. */
	struct eventfd_ctx *eventfd;
	wait_queue_entry_t eventfd_entry;

	/* Who began to poll before the bind; the relay passes them its wakes. */
	wait_queue_head_t early_pollers;
	wait_queue_entry_t relay;
};

/* An ioctl's argument, of the size that the caller knows. */
struct kt_argument {
	void __user *pointer;
	size_t size;
};

extern const struct file_operations kt_device_operations;

static __always_inline int kt_copy_in(void *to, size_t size,
				      struct kt_argument from)
{
	/* The usual size is a constant, which hardened usercopy need not check. */
	if (likely(from.size == size))
		return copy_from_user(to, from.pointer, size) ? -EFAULT : 0;
	return copy_struct_from_user(to, size, from.pointer, from.size);
}

/* The file's schedule, if it has @access to it. */
static inline struct kt_schedule *kt_bound(struct kt_file *file, u32 access)
{
	/* Pairs with the release that binds the file. */
	struct kt_schedule *schedule = smp_load_acquire(&file->schedule);

	if (!schedule)
		return ERR_PTR(-ENOTCONN);
	if (READ_ONCE(schedule->dead))
		return ERR_PTR(-ENODEV);
	return access & ~file->access ? ERR_PTR(-EBADF) : schedule;
}

static inline struct kt_schedule *kt_readable(struct kt_file *file)
{
	struct kt_schedule *schedule = kt_bound(file, KTRIGGER_ACCESS_READ);

	if (!IS_ERR(schedule) && kt_is_signalling(schedule))
		return ERR_PTR(-EOPNOTSUPP);
	return schedule;
}

/* What the opener's clock @clock reads, less the host's. */
static inline s64 kt_clock_offset(const struct kt_file *file, u32 clock)
{
	if (clock == CLOCK_MONOTONIC)
		return file->monotonic_offset;
	return clock == CLOCK_BOOTTIME ? file->boottime_offset : 0;
}

/* Move a valid time between namespaces, stopping at either end of the clock. */
static inline u64 kt_shift_time(u64 time, s64 offset)
{
	if (offset < 0)
		return kt_minus(time, -offset);
	return kt_min(time + offset, KT_TIME_MAX);
}

/* batch.c */
long kt_ioctl_add(struct kt_file *file, struct kt_argument argument);
long kt_ioctl_move(struct kt_file *file, struct kt_argument argument);
long kt_ioctl_cancel(struct kt_file *file, struct kt_argument argument);

/* read.c */
ssize_t kt_read(struct kiocb *iocb, struct iov_iter *to);

/* poll.c */
__poll_t kt_poll(struct file *filp, poll_table *table);
long kt_ioctl_notify(struct kt_file *file, struct kt_argument argument);
void kt_drop_eventfd(struct kt_file *file);
void kt_start_relay(struct kt_file *file);
void kt_stop_relay(struct kt_file *file);

/* inspect.c */
long kt_ioctl_get(struct kt_file *file, struct kt_argument argument);
long kt_ioctl_list(struct kt_file *file, struct kt_argument argument);
long kt_ioctl_status(struct kt_file *file, struct kt_argument argument);
long kt_ioctl_buckets(struct kt_file *file, struct kt_argument argument);
long kt_ioctl_next_schedule(struct kt_file *file, struct kt_argument argument);
void kt_show_fdinfo(struct seq_file *out, struct file *filp);

#endif /* KT_DEVICE_H */
