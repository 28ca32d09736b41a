// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Loads a plugin that the user has reason to trust. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "../../../jobfiles/jobfiles.h"
#include "child.h"
#include "fail.h"

/* Loading the file itself would let `cp new.so old.so` crash a running job. */
static int copy_to_memory(int file, const char *name)
{
	int copy = memfd_create(name, MFD_CLOEXEC);
	ssize_t copied = copy < 0 ? -1 : 1;
	int err;

	while (copied > 0)
		copied = sendfile(copy, file, NULL, 1 << 30);
	if (!copied)
		return copy;
	err = -errno;
	if (copy >= 0)
		close(copy);
	return err;
}

int child_load(const struct ktrigger_plugin **plugin, const char *path,
	       struct ktrigger_error *error)
{
	char copy_path[sizeof("/proc/self/fd/2147483647")];
	uid_t owner;
	int copy, file = job_open_trusted(AT_FDCWD, path, &owner, error);

	if (file < 0)
		return file;
	if (owner && owner != geteuid()) {
		close(file);
		return kt_fail(
			error, -EPERM,
			"refused: it belongs to uid %u, and not to root or the job's user",
			owner);
	}
	copy = copy_to_memory(file, basename(path));
	close(file);
	if (copy < 0)
		return kt_fail(error, copy, "cannot read it: %s",
			       strerror(-copy));

	/* The loader knows objects by path, so the number must stay taken. */
	snprintf(copy_path, sizeof(copy_path), "/proc/self/fd/%d", copy);
	return ktrigger_plugin_load(plugin, copy_path, error);
}
