// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Where a job's plugins are. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "internal.h"

int job_plugin_find(char **path, const struct job_def *def, const char *name,
		    const char *folder, struct ktrigger_error *error)
{
	struct stat status;

	if (def->file) {
		int length = (int)(strrchr(def->file, '/') - def->file);

		if (asprintf(path, "%.*s/%s.so", length, def->file, name) < 0)
			return out_of_memory(error);
		if (!lstat(*path, &status))
			return 0;
		free(*path);
	}
	if (asprintf(path, "%s/%s.so", folder, name) < 0)
		return out_of_memory(error);
	if (!lstat(*path, &status))
		return 0;
	free(*path);
	*path = NULL;
	return kt_fail(error, -ENOENT, "no plugin %s.so%s in %s", name,
		       def->file ? " beside the job's file or" : "", folder);
}
