// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The builds of a job's plugins that its hosts load. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../base.h"
#include "builds.h"
#include "fail.h"

/* *@path and *@stamp are left alone if the job has no plugin in this role. */
static int find_file(char **path, struct build_stamp *stamp,
		     const struct job_def *def, enum role role,
		     const char *folder, struct ktrigger_error *error)
{
	const char *name = role == ROLE_ACTION ? def->action_plugin :
						 def->schedule_plugin;
	struct stat status;
	int err;

	if (!name)
		return 0;
	err = job_plugin_find(path, def, name, folder, error);
	if (!err && !stat(*path, &status))
		*stamp = (struct build_stamp){ status.st_dev, status.st_ino,
					       status.st_ctim.tv_sec,
					       status.st_ctim.tv_nsec };
	return err;
}

static int make_copy(int *copy, const char *path, struct ktrigger_error *error)
{
	*copy = memfd_create(basename(path), MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (*copy >= 0)
		return 0;
	return kt_fail(error, -errno, "cannot make a copy of %s: %s", path,
		       strerror(errno));
}

struct plugin_builds *plugin_builds_find(const struct job_def *def,
					 const char *folder,
					 struct ktrigger_error *error)
{
	struct plugin_builds *builds = need(malloc(sizeof(*builds)));

	*builds = (struct plugin_builds){ .copies = { -1, -1 } };
	for (enum role role = 0; role < ROLE_COUNT; role++) {
		char **path = &builds->paths[role];

		if (find_file(path, &builds->stamps[role], def, role, folder,
			      error) ||
		    (*path && make_copy(&builds->copies[role], *path, error))) {
			plugin_builds_free(builds);
			return NULL;
		}
	}
	return builds;
}

void plugin_builds_free(struct plugin_builds *builds)
{
	for (enum role role = 0; builds && role < ROLE_COUNT; role++) {
		free(builds->paths[role]);
		if (builds->copies[role] >= 0)
			close(builds->copies[role]);
	}
	free(builds);
}

bool plugin_builds_proven(const struct plugin_builds *builds)
{
	for (enum role role = 0; builds && role < ROLE_COUNT; role++)
		if (builds->paths[role] && !is_sealed(builds->copies[role]))
			return false;
	return builds;
}

bool plugin_builds_outdated(const struct plugin_builds *builds,
			    const struct job_def *def, const char *folder)
{
	struct build_stamp stamps[ROLE_COUNT] = {};

	if (!builds)
		return true;
	for (enum role role = 0; role < ROLE_COUNT; role++) {
		char *path = NULL;

		find_file(&path, &stamps[role], def, role, folder, NULL);
		free(path);
	}
	return memcmp(stamps, builds->stamps, sizeof(stamps)) != 0;
}
