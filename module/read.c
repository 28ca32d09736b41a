// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Delivering firings to read(). */
#include <linux/sched/signal.h>
#include <linux/uio.h>

#include "device.h"
#include "trace.h"

#define FIRING_SIZE sizeof(struct ktrigger_firing)

/**
 * struct kt_reader - one call of read()
 * @file: the caller's
 * @to: its buffer
 * @nowait: it may not wait, even for the lock or for a split
 * @room: how many more firings it may take
 * @done: how many it has
 */
struct kt_reader {
	struct kt_file *file;
	struct iov_iter *to;
	bool nowait;
	u64 room;
	size_t done;
};

/* Copy without faulting, and return how many arrived whole. */
static u32 copy_firings(struct kt_reader *reader,
			struct ktrigger_firing *firings, u32 count, u64 now)
{
	struct kt_file *file = reader->file;
	size_t copied;

	for (u32 i = 0; unlikely(file->offset) && i < count; i++)
		firings[i].due = kt_shift_time(firings[i].due, file->offset);

	pagefault_disable();
	copied = copy_to_iter(firings, count * FIRING_SIZE, reader->to);
	pagefault_enable();
	if (unlikely(copied < count * FIRING_SIZE)) {
		iov_iter_revert(reader->to, copied % FIRING_SIZE);
		count = copied / FIRING_SIZE;
	}

	for (u32 i = 0; trace_ktrigger_fire_enabled() && i < count; i++)
		trace_ktrigger_fire(file->schedule->serial, &firings[i],
				    firings[i].cookie,
				    kt_shift_time(now, file->offset));
	return count;
}

/*
 * Deliver one chunk. Returns zero to go on, -EAGAIN to stop, and -EFAULT if the
 * buffer has to be faulted in.
 */
static int read_chunk(struct kt_reader *reader)
{
	struct kt_schedule *schedule = reader->file->schedule;
	struct ktrigger_firing *firings = schedule->scratch.firings;
	struct kt_core *core = &schedule->core;
	u32 taken = 0, delivered = 0;
	u64 now = kt_now(schedule);
	bool due;

	lockdep_assert_held(&schedule->lock);

	if (!reader->done)
		reader->room = min(reader->room, kt_core_read_limit(core, now));
	if (!schedule->paused)
		taken = kt_core_take(core, now, firings,
				     kt_min(reader->room, KT_CHUNK));
	if (taken) {
		delivered = copy_firings(reader, firings, taken, now);
		kt_core_settle(core, now, firings, taken, delivered);
	}
	due = kt_schedule_update(schedule, now, delivered);

	reader->room -= delivered;
	reader->done += delivered;
	if (delivered < taken)
		return -EFAULT;
	if (!due || !reader->room)
		return -EAGAIN;
	/* Firings in hand do not wait for a split; an empty read has to. */
	if (reader->done)
		return taken == KT_CHUNK ? 0 : -EAGAIN;
	return reader->nowait ? -EAGAIN : 0;
}

static int fault_in(struct kt_reader *reader)
{
	size_t size = kt_min(reader->room, KT_CHUNK) * FIRING_SIZE;
	size_t missing;

	/* This can take any time at all, so let another reader go first. */
	kt_timer_wake_next(reader->file->schedule);
	missing = fault_in_iov_iter_writeable(reader->to, size);
	/* A copy that runs into a bad page may give up well short of it. */
	if (missing)
		reader->room = (size - missing) / FIRING_SIZE;
	return reader->room ? 0 : -EFAULT;
}

static ssize_t read_due(struct kt_file *file, struct iov_iter *to, bool nowait)
{
	struct kt_schedule *schedule = file->schedule;
	struct kt_reader reader = { file, to, nowait,
				    iov_iter_count(to) / FIRING_SIZE };
	int error;

	for (;;) {
		if (!nowait) {
			mutex_lock(&schedule->lock);
		} else if (!mutex_trylock(&schedule->lock)) {
			error = -EAGAIN;
			break;
		}
		error = schedule->dead ? -ENODEV : read_chunk(&reader);
		kt_unlock(schedule);

		if (error == -EFAULT)
			error = fault_in(&reader);
		if (!error && fatal_signal_pending(current))
			error = -EINTR;
		if (error)
			break;
		cond_resched();
	}
	kt_timer_wake_next(schedule);
	return reader.done ? reader.done * FIRING_SIZE : error;
}

/* Exclusive, so that one firing wakes one reader however many wait. */
static int wait_for_news(struct kt_file *file)
{
	return wait_event_interruptible_exclusive(file->schedule->wait,
						  kt_has_news(file->schedule));
}

ssize_t kt_read(struct kiocb *iocb, struct iov_iter *to)
{
	struct kt_file *file = iocb->ki_filp->private_data;
	struct kt_schedule *schedule = kt_readable(file);
	bool nowait = iocb->ki_flags & IOCB_NOWAIT;
	ssize_t result;

	if (IS_ERR(schedule))
		return PTR_ERR(schedule);
	if (iov_iter_count(to) < FIRING_SIZE)
		return -EINVAL;
	if (nowait || iocb->ki_filp->f_flags & O_NONBLOCK)
		return read_due(file, to, nowait);

	do {
		result = wait_for_news(file);
		if (!result)
			result = read_due(file, to, false);
	} while (result == -EAGAIN);
	return result;
}
