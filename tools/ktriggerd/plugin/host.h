/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A job's plugins live in a process of their own, the host, which runs as the
 * job's user. Nothing here blocks, and callbacks come only from the event loop.
 */
#ifndef KTRIGGERD_PLUGIN_HOST_H
#define KTRIGGERD_PLUGIN_HOST_H

#include <jansson.h>
#include <systemd/sd-event.h>

#include "builds.h"

/* With this as argv[1], main() must return plugin_host_main(). */
#define PLUGIN_HOST_OPTION "--plugin-host"

int plugin_host_main(void);

struct plugin_host;

/**
 * struct plugin_host_events - what a host tells
 * @next: answers the latest plugin_host_next(); zero if the schedule has ended
 * @done: a run has returned. @output is the end of what the plugin has logged
 *	and printed since the last one did.
 * @died: the host and its process group are gone, with any runs still open. It
 *	was stopped, crashed, failed to load or start, or took over 30 seconds
 *	to start or to answer plugin_host_next().
 * @trial: the host only finds out whether the plugins load and suit the job.
 *	All that it tells is @died, with a @why of NULL if they do.
 */
struct plugin_host_events {
	void (*next)(void *data, uint64_t due);
	void (*done)(void *data, int64_t run, bool ok, const char *output);
	void (*died)(void *data, const char *why);
	bool trial;
};

/* SIGCHLD must not be ignored. @events must outlive the host. */
int plugin_host_start(struct plugin_host **result, sd_event *loop,
		      const struct job_def *def,
		      const struct plugin_builds *builds,
		      const struct plugin_host_events *events, void *data,
		      struct ktrigger_error *error);

/* Both may be called at once: they wait their turn. Times are on the wall. */
void plugin_host_next(struct plugin_host *host, uint64_t after);
void plugin_host_run(struct plugin_host *host, int64_t run, uint64_t due,
		     uint64_t missed);

/* The plugin's status line, safe to print; empty until it sets one. */
const char *plugin_host_status(const struct plugin_host *host);

/* Release its work and call its hooks; kill it after @grace nanoseconds. */
void plugin_host_stop(struct plugin_host *host, uint64_t grace);

/* For @died to call, which may do nothing else with the host. */
void plugin_host_free(struct plugin_host *host);

/*
 * Describe the plugins in @folders, which end with NULL, by loading them as
 * @user. If it succeeds, @done is called once, later, and borrows an array of
 * {name, path, summary, schedule, action, parameters: [{name, help, default,
 * required}]}, or {name, path, error} for one that does not load.
 */
int plugin_list(sd_event *loop, const char *const *folders, uid_t user,
		void (*done)(void *data, json_t *plugins), void *data,
		struct ktrigger_error *error);

#endif /* KTRIGGERD_PLUGIN_HOST_H */
