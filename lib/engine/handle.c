// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The thin layer's calls on a handle, the same for either engine. */
#include <errno.h>
#include <poll.h>

#include "read_clock.h"
#include "engine.h"

void ktrigger_close(struct ktrigger *handle)
{
	if (handle)
		handle->engine->close(handle);
}

int ktrigger_fd(const struct ktrigger *handle)
{
	return handle->fd;
}

uint64_t ktrigger_now(const struct ktrigger *handle)
{
	return read_clock(handle->clock);
}

/* The call itself failed, so that is the result of each element left. */
static int fail_rest(const struct kt_batch *batch, int code)
{
	for (size_t i = 0; code != -EFAULT && i < batch->count; i++) {
		if (batch->ids)
			batch->ids[i] = 0;
		if (batch->errors)
			batch->errors[i] = code;
	}
	return batch->error ?: code;
}

static int edit(struct ktrigger *handle, struct kt_batch *batch,
		size_t item_size)
{
	while (batch->count) {
		int taken = handle->engine->edit(handle, batch);

		if (taken < 0)
			return fail_rest(batch, taken);
		batch->count -= taken;
		batch->items = (const char *)batch->items + taken * item_size;
		if (batch->ids)
			batch->ids += taken;
		if (batch->errors)
			batch->errors += taken;
	}
	return batch->error;
}

int ktrigger_add(struct ktrigger *handle, const struct ktrigger_add *triggers,
		 size_t count, uint64_t *ids, int *errors)
{
	struct kt_batch batch = { KT_ADD, triggers, ids, errors, count, 0 };

	if (count && !ids)
		return -EFAULT;
	return edit(handle, &batch, sizeof(*triggers));
}

int ktrigger_move(struct ktrigger *handle, const struct ktrigger_move *moves,
		  size_t count, int *errors)
{
	struct kt_batch batch = { KT_MOVE, moves, NULL, errors, count, 0 };

	return edit(handle, &batch, sizeof(*moves));
}

int ktrigger_cancel(struct ktrigger *handle, const uint64_t *ids, size_t count,
		    int *errors)
{
	struct kt_batch batch = { KT_CANCEL, ids, NULL, errors, count, 0 };

	return edit(handle, &batch, sizeof(*ids));
}

ssize_t ktrigger_read(struct ktrigger *handle, struct ktrigger_firing *firings,
		      size_t capacity)
{
	return handle->engine->read(handle, firings, capacity);
}

ssize_t ktrigger_wait(struct ktrigger *handle, struct ktrigger_firing *firings,
		      size_t capacity, int64_t timeout)
{
	struct pollfd readable = { .fd = handle->fd, .events = POLLIN };
	uint64_t end = timeout < 0 ? 0 : read_clock(CLOCK_MONOTONIC) + timeout;
	ssize_t count = capacity ? -EAGAIN : -EINVAL;

	/* Poll first: reading what is due at once would undo any slack. */
	while (count == -EAGAIN) {
		uint64_t now = end ? read_clock(CLOCK_MONOTONIC) : 0;
		uint64_t ns = end > now ? end - now : 0;
		struct timespec left = timespec_of(ns);

		if (ppoll(&readable, 1, end ? &left : NULL, NULL) < 0)
			return -errno;
		count = ktrigger_read(handle, firings, capacity);
		if (count == -EAGAIN && end && !ns)
			return -ETIMEDOUT;
	}
	return count;
}

int ktrigger_get(struct ktrigger *handle, uint64_t id,
		 struct ktrigger_info *info)
{
	*info = (struct ktrigger_info){ .id = id };
	return handle->engine->control(handle, KTRIGGER_IOC_GET, info);
}

ssize_t ktrigger_list(struct ktrigger *handle, uint32_t *cursor,
		      struct ktrigger_info *infos, size_t capacity)
{
	struct ktrigger_list list = {
		.items = (uintptr_t)infos,
		.capacity = capacity < KTRIGGER_MAX_BATCH ? capacity :
							    KTRIGGER_MAX_BATCH,
		.cursor = *cursor,
	};
	int count = handle->engine->control(handle, KTRIGGER_IOC_LIST, &list);

	*cursor = list.cursor;
	return count;
}

int ktrigger_status(struct ktrigger *handle, struct ktrigger_status *status)
{
	return handle->engine->control(handle, KTRIGGER_IOC_STATUS, status);
}

int ktrigger_buckets(struct ktrigger *handle, struct ktrigger_buckets *buckets)
{
	return handle->engine->control(handle, KTRIGGER_IOC_BUCKETS, buckets);
}

int ktrigger_notify(struct ktrigger *handle, int eventfd)
{
	struct ktrigger_notify notify = { .fd = eventfd };

	return handle->engine->control(handle, KTRIGGER_IOC_NOTIFY, &notify);
}

int ktrigger_pause(struct ktrigger *handle)
{
	return handle->engine->control(handle, KTRIGGER_IOC_PAUSE, NULL);
}

int ktrigger_resume(struct ktrigger *handle)
{
	return handle->engine->control(handle, KTRIGGER_IOC_RESUME, NULL);
}

int ktrigger_destroy(struct ktrigger *handle)
{
	return handle->engine->control(handle, KTRIGGER_IOC_DESTROY, NULL);
}
