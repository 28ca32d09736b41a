// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Telling that firings wait: by poll, and by an eventfd. */
#include "device.h"

__poll_t kt_poll(struct file *filp, poll_table *table)
{
	struct kt_file *file = filp->private_data;
	struct kt_schedule *schedule = kt_bound(file, 0);

	if (schedule == ERR_PTR(-ENOTCONN)) {
		poll_wait(filp, &file->early_pollers, table);
		/* Pairs with wq_has_sleeper() in kt_start_relay(). */
		smp_mb();
		schedule = kt_bound(file, 0);
	}
	if (!IS_ERR(schedule))
		poll_wait(filp, &schedule->wait, table);
	schedule = kt_readable(file);
	if (IS_ERR(schedule))
		return PTR_ERR(schedule) == -ENODEV ? EPOLLHUP : EPOLLERR;
	return READ_ONCE(schedule->ready) ? EPOLLIN | EPOLLRDNORM : 0;
}

static int relay_wake(wait_queue_entry_t *entry, unsigned int mode, int flags,
		      void *key)
{
	struct kt_file *file = container_of(entry, struct kt_file, relay);

	__wake_up(&file->early_pollers, mode, 1, key);
	return 0;
}

/* epoll joins a queue only once, and may have done so before the bind. */
void kt_start_relay(struct kt_file *file)
{
	if (!wq_has_sleeper(&file->early_pollers))
		return;
	init_waitqueue_func_entry(&file->relay, relay_wake);
	add_wait_queue(&file->schedule->wait, &file->relay);
	wake_up_all(&file->early_pollers);
}

void kt_stop_relay(struct kt_file *file)
{
	if (file->relay.func)
		remove_wait_queue(&file->schedule->wait, &file->relay);
}

/* Never reached from within an eventfd's own wake-up, which would drop it. */
static int signal_eventfd(wait_queue_entry_t *entry, unsigned int mode,
			  int flags, void *key)
{
	eventfd_signal(
		container_of(entry, struct kt_file, eventfd_entry)->eventfd);
	return 0;
}

void kt_drop_eventfd(struct kt_file *file)
{
	if (!file->eventfd)
		return;
	remove_wait_queue(&file->schedule->wait, &file->eventfd_entry);
	eventfd_ctx_put(file->eventfd);
	file->eventfd = NULL;
}

long kt_ioctl_notify(struct kt_file *file, struct kt_argument argument)
{
	struct kt_schedule *schedule = file->schedule;
	struct eventfd_ctx *eventfd = NULL;
	struct ktrigger_notify request;
	int error = kt_copy_in(&request, sizeof(request), argument);

	if (error)
		return error;
	if (request.reserved)
		return -EINVAL;
	if (kt_is_signalling(schedule))
		return -EOPNOTSUPP;
	if (request.fd != -1)
		eventfd = eventfd_ctx_fdget(request.fd);
	if (IS_ERR(eventfd))
		return PTR_ERR(eventfd);

	mutex_lock(&file->lock);
	kt_drop_eventfd(file);
	if (eventfd) {
		file->eventfd = eventfd;
		init_waitqueue_func_entry(&file->eventfd_entry, signal_eventfd);
		add_wait_queue(&schedule->wait, &file->eventfd_entry);
		if (kt_has_news(schedule))
			eventfd_signal(eventfd);
	}
	mutex_unlock(&file->lock);
	return 0;
}
