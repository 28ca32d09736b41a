// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The kernel engine: the device's system calls, and words for their failure. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "fail.h"
#include "engine.h"

#define NAME_RULE \
	"a name is up to 63 letters, digits, '.', '_' and '-', and starts with a letter or a digit"

static int call(int fd, unsigned long command, void *argument)
{
	int result = ioctl(fd, command, argument);

	return result < 0 ? -errno : result;
}

static int kernel_edit(struct ktrigger *handle, struct kt_batch *batch)
{
	static const unsigned long commands[] = {
		[KT_ADD] = KTRIGGER_IOC_ADD,
		[KT_MOVE] = KTRIGGER_IOC_MOVE,
		[KT_CANCEL] = KTRIGGER_IOC_CANCEL,
	};
	struct ktrigger_batch request = {
		.items = (uintptr_t)batch->items,
		.ids = (uintptr_t)batch->ids,
		.errors = (uintptr_t)batch->errors,
		.count = batch->count < KTRIGGER_MAX_BATCH ? batch->count :
							     KTRIGGER_MAX_BATCH,
	};
	int taken = call(handle->fd, commands[batch->edit], &request);

	if (!batch->error)
		batch->error = request.error;
	return taken == -EINTR ? 0 : taken;
}

static ssize_t kernel_read(struct ktrigger *handle,
			   struct ktrigger_firing *firings, size_t capacity)
{
	ssize_t size = read(handle->fd, firings, capacity * sizeof(*firings));

	return size < 0 ? -errno : size / (ssize_t)sizeof(*firings);
}

static int kernel_control(struct ktrigger *handle, unsigned long command,
			  void *argument)
{
	return call(handle->fd, command, argument);
}

static void kernel_close(struct ktrigger *handle)
{
	close(handle->fd);
	free(handle);
}

static const struct kt_engine kernel_engine = {
	.kind = KTRIGGER_ENGINE_KERNEL,
	.edit = kernel_edit,
	.read = kernel_read,
	.control = kernel_control,
	.close = kernel_close,
};

int kt_open_device(struct ktrigger_error *error)
{
	int fd = open(KTRIGGER_DEVICE, O_RDWR | O_NONBLOCK | O_CLOEXEC);

	if (fd >= 0)
		return fd;
	switch (errno) {
	case ENOENT:
	case ENODEV:
	case ENXIO:
		return kt_fail(
			error, -ENXIO,
			"%s is missing: load the module with 'sudo ktrigctl load', and pass the device in if this is a container",
			KTRIGGER_DEVICE);
	case EACCES:
	case EPERM:
		return kt_fail(
			error, -EACCES,
			"permission to open %s is denied: run as root, or join the group ktrigger and log in again (the udev rule from 'make install' gives that group the device)",
			KTRIGGER_DEVICE);
	default:
		return kt_fail(error, -errno, "cannot open %s: %m",
			       KTRIGGER_DEVICE);
	}
}

static struct ktrigger *new_handle(int fd)
{
	struct ktrigger *handle = malloc(sizeof(*handle));

	if (handle) {
		handle->engine = &kernel_engine;
		handle->fd = fd;
		kt_fail(&handle->reason, 0, "the module is loaded and %s opens",
			KTRIGGER_DEVICE);
	}
	return handle;
}

static const char *create_failure(int code,
				  const struct ktrigger_config *config)
{
	switch (code) {
	case -EEXIST:
		return "it exists already";
	case -EINVAL:
		return "bad clock, flags, slack, mode, group or name (waking needs the realtime or boottime clock; a mode is at most 0666; " NAME_RULE
		       ")";
	case -EPERM:
		return config->flags & KTRIGGER_SCHEDULE_WAKE ?
			       "waking the machine needs CAP_WAKE_ALARM: run as root" :
			       "you are not in that group";
	case -EOPNOTSUPP:
		return "this machine has no real-time clock that can wake it";
	default:
		return ktrigger_strerror(code);
	}
}

int kt_kernel_create(struct ktrigger **handle, int fd,
		     const struct ktrigger_config *config,
		     struct ktrigger_error *error)
{
	/* First, since a named schedule could not be taken back unseen. */
	struct ktrigger *created = new_handle(fd);
	int code = created ? call(fd, KTRIGGER_IOC_CREATE, (void *)config) :
			     -ENOMEM;

	if (code) {
		free(created);
		return kt_fail(error, code, "cannot create schedule%s%.*s: %s",
			       config->name[0] ? " " : "", KTRIGGER_NAME_SIZE,
			       config->name, create_failure(code, config));
	}
	created->clock = (clockid_t)config->clock;
	*handle = created;
	return 0;
}

int ktrigger_adopt(struct ktrigger **handle, int fd,
		   struct ktrigger_error *error)
{
	struct ktrigger_status status;
	int code = call(fd, KTRIGGER_IOC_STATUS, &status);

	if (!code)
		code = call(fd, FIONBIO, &(int){ 1 });
	if (code)
		return kt_fail(error, code,
			       "descriptor %d is not bound to a schedule: %s",
			       fd, ktrigger_strerror(code));
	*handle = new_handle(fd);
	if (!*handle)
		return kt_fail(error, -ENOMEM, "out of memory");
	(*handle)->clock = (clockid_t)status.config.clock;
	return 0;
}

static const char *open_failure(int code)
{
	switch (code) {
	case -ENOENT:
		return "no such schedule";
	case -EACCES:
		return "permission denied by its mode";
	case -EINVAL:
		return "bad owner, access or name (" NAME_RULE ")";
	default:
		return ktrigger_strerror(code);
	}
}

int ktrigger_open(struct ktrigger **handle, uid_t owner, const char *name,
		  unsigned int access, struct ktrigger_error *error)
{
	struct ktrigger_open request = { .owner = owner, .access = access };
	int fd = kt_open_device(error), code;

	if (fd < 0)
		return fd;
	/* Too long a name is left unterminated, for the kernel to refuse. */
	memcpy(request.name, name, strnlen(name, sizeof(request.name)));
	code = call(fd, KTRIGGER_IOC_OPEN, &request);
	if (code)
		kt_fail(error, code, "cannot open schedule %.100s: %s", name,
			open_failure(code));
	else
		code = ktrigger_adopt(handle, fd, error);
	if (code)
		close(fd);
	return code;
}

int ktrigger_next_schedule(struct ktrigger_status *status,
			   struct ktrigger_error *error)
{
	int fd = kt_open_device(error), code;

	if (fd < 0)
		return fd;
	code = call(fd, KTRIGGER_IOC_NEXT_SCHEDULE, status);
	close(fd);
	if (code && code != -ENOENT)
		return kt_fail(error, code, "cannot list schedules: %s",
			       ktrigger_strerror(code));
	return !code;
}
