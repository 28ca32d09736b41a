/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The builds of a job's plugins that its hosts load. Each has a memfd, empty at
 * first. A host copies the file there as the job's user, and seals the copy once
 * the plugin has started. Later hosts load that, whatever becomes of the file.
 */
#ifndef KTRIGGERD_PLUGIN_BUILDS_H
#define KTRIGGERD_PLUGIN_BUILDS_H

#include "../../jobfiles/jobfiles.h"
#include "wire.h"

/* Tells one build of a plugin from the next. All zeros: there is none. */
struct build_stamp {
	uint64_t device, inode, seconds, nanoseconds;
};

struct plugin_builds {
	char *paths[ROLE_COUNT]; /* NULL for a role that has no plugin */
	int copies[ROLE_COUNT]; /* likewise, -1 */
	struct build_stamp stamps[ROLE_COUNT];
};

/* Look for the plugins of @def. Returns NULL on failure. */
struct plugin_builds *plugin_builds_find(const struct job_def *def,
					 const char *folder,
					 struct ktrigger_error *error);

/* These three also take NULL, which is unproven and outdated. */
void plugin_builds_free(struct plugin_builds *builds);

/* Whether a host has started with them. */
bool plugin_builds_proven(const struct plugin_builds *builds);

/* Whether plugin_builds_find() would now find others. */
bool plugin_builds_outdated(const struct plugin_builds *builds,
			    const struct job_def *def, const char *folder);

#endif /* KTRIGGERD_PLUGIN_BUILDS_H */
