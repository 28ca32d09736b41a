/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What the daemon and a plugin host say to each other, over a stream socket.
 * Plugin code can write there too, so the daemon trusts none of it.
 */
#ifndef KTRIGGERD_PLUGIN_WIRE_H
#define KTRIGGERD_PLUGIN_WIRE_H

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>

#define WIRE_FD 3
#define WIRE_TEXT_MAX (128 << 10)

enum role {
	ROLE_SCHEDULE,
	ROLE_ACTION,
	ROLE_COUNT,
};

/* Where a host has the memfd for a role's plugin. See builds.h. */
#define COPY_FD(role) (WIRE_FD + 1 + (role))
#define COPY_SEALS (F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW)

static inline bool is_sealed(int copy)
{
	return (fcntl(copy, F_GET_SEALS) & COPY_SEALS) == COPY_SEALS;
}

enum wire_type {
	/* To the host, first of all. */
	WIRE_OWNER, /* number: a uid; text: the user to become, if another */
	WIRE_NAME, /* text */
	WIRE_ZONE, /* text */
	WIRE_VARIABLE, /* text: NAME=VALUE */
	WIRE_PLUGIN, /* number: a role; text: its path */
	WIRE_PARAMETER, /* number: a role; text: KEY=VALUE */
	WIRE_FOLDER, /* text: a folder to list */

	/* To the host, after that. */
	WIRE_LIST, /* answered by a WIRE_DESCRIPTION each, then WIRE_STOP */
	WIRE_START, /* answered by WIRE_STARTED */
	WIRE_TRY, /* likewise, but no hook is called, and the host then exits */
	WIRE_NEXT, /* time; answered by the same type */
	WIRE_RUN, /* number: the run; time; missed; answered by WIRE_DONE */
	WIRE_STOP,

	/* To the daemon. */
	WIRE_DESCRIPTION, /* text: JSON */
	WIRE_STARTED,
	WIRE_DONE, /* number: the run; text: why it failed, if it did */
	WIRE_LOG, /* number: a level; text */
	WIRE_STATUS, /* number: a role; text */
	WIRE_FATAL, /* text: why the host is about to exit */
};

struct wire_header {
	uint32_t type;
	uint32_t length; /* of the text that follows, with its NUL */
	int64_t number;
	uint64_t time;
	uint64_t missed;
};

#endif /* KTRIGGERD_PLUGIN_WIRE_H */
