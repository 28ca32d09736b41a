// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finding the daemon's programs, and making its folders. */
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base.h"
#include "log.h"
#include "paths.h"

char *path_beside_self(const char *name)
{
	char self[PATH_MAX] = "";

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0)
		die("cannot read /proc/self/exe (is /proc mounted?): %m");
	return format_text("%s/%s", dirname(self), name);
}

void make_folders(const char *path, mode_t mode)
{
	char *partial = need(strdup(path));
	mode_t mask = umask(0);

	for (size_t end = 1; end <= strlen(path); end++) {
		if (path[end] && path[end] != '/')
			continue;
		partial[end] = '\0';
		if (access(partial, F_OK) && mkdir(partial, mode) &&
		    errno != EEXIST)
			die("cannot make the folder %s: %m", partial);
		partial[end] = path[end];
	}
	umask(mask);
	free(partial);
}
