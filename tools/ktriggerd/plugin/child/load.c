// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Loads a plugin that the user has reason to trust. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "../../../jobfiles/jobfiles.h"
#include "child.h"
#include "fail.h"

/* Loading the file itself would let `cp new.so old.so` crash a running job. */
static int fill(int copy, const char *path, struct ktrigger_error *error)
{
	uid_t owner;
	int err = 0, file = job_open_trusted(AT_FDCWD, path, &owner, error);
	ssize_t copied = 1;

	if (file < 0)
		return file;
	if (owner && owner != geteuid())
		err = kt_fail(
			error, -EPERM,
			"refused: it belongs to uid %u, and not to root or the job's user",
			owner);
	while (!err && copied > 0)
		copied = sendfile(copy, file, NULL, 1 << 30);
	if (copied < 0)
		err = kt_fail(error, -errno, "cannot read it: %s",
			      strerror(errno));
	close(file);
	return err;
}

int child_load(const struct ktrigger_plugin **plugin, const char *path,
	       int copy, struct ktrigger_error *error)
{
	char copy_path[sizeof("/proc/self/fd/-2147483648")];
	int err = is_sealed(copy) ? 0 : fill(copy, path, error);

	fcntl(copy, F_SETFD, FD_CLOEXEC);
	snprintf(copy_path, sizeof(copy_path), "/proc/self/fd/%d", copy);
	return err ?: ktrigger_plugin_load(plugin, copy_path, error);
}
