/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A connection to PostgreSQL that never blocks: a child, ktriggerd-pq, has it. */
#ifndef KTRIGGERD_CLUSTER_LINK_H
#define KTRIGGERD_CLUSTER_LINK_H

#include "../base.h"
#include "../buffer.h"
#include "../loop.h"

/* These are called only from the event loop. */
struct sql_events {
	/* It has connected, or the last request is committed. May close it. */
	void (*answered)(void *data, const char *value);
	/* Must close it. The last request may or may not have been committed. */
	void (*failed)(void *data, const char *cause);
	void (*notified)(void *data);
};

/* Zeroed while it is closed. */
struct sql_link {
	sd_event *loop;
	const struct sql_events *events;
	void *data;
	pid_t child;
	sd_event_source *socket;
	sd_event_source *patience;
	struct buffer unsent, received;
};

/* Fails with a negative errno if the child cannot be started. */
int sql_open(struct sql_link *link, sd_event *loop, const char *conninfo,
	     const struct sql_events *events, void *data);
void sql_close(struct sql_link *link);

/* Only once all before has been answered. @parameter may be empty. */
void sql_ask(struct sql_link *link, const char *sql, const char *parameter);

#endif /* KTRIGGERD_CLUSTER_LINK_H */
