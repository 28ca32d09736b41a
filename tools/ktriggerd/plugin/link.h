/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The daemon's hold on a host process: its socket, its output and its end. */
#ifndef KTRIGGERD_PLUGIN_LINK_H
#define KTRIGGERD_PLUGIN_LINK_H

#include <ktrigger/error.h>
#include <sys/types.h>
#include <systemd/sd-event.h>

#include "wire.h"

/* How long a host may take over anything but a run. */
#define LINK_PATIENCE_SECONDS 30

struct link;

/* The link is freed once @ended has returned. */
struct link_events {
	void (*message)(void *data, const struct wire_header *header,
			const char *text);
	void (*ended)(void *data, const char *why);
};

/*
 * Start a host, to become @user, or @owner if that is NULL. Unless @copies is
 * NULL, it has a descriptor for each role, or -1.
 */
int link_open(struct link **result, sd_event *loop, uid_t owner,
	      const char *user, const int *copies,
	      const struct link_events *events, void *data,
	      struct ktrigger_error *error);

/* Queue a message. @text may be NULL. */
void link_send(struct link *link, struct wire_header header, const char *text);

/* Kill the host after @delay, and give @why, which is static, to @ended. */
void link_kill_after(struct link *link, uint64_t delay, const char *why);
void link_spare(struct link *link);

/* Add a line to the host's output. */
void link_note(struct link *link, const char *line);

/* Hand over the end of the output so far, to be freed. */
char *link_take_output(struct link *link);

#endif /* KTRIGGERD_PLUGIN_LINK_H */
