// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Shutdown: jobs are stopped one by one, each with the grace period. */
#include <systemd/sd-daemon.h>

#include "control/server.h"
#include "log.h"
#include "runs/hosting.h"
#include "sources/sources.h"

/* After this, the rest are stopped together, before a service manager would. */
#define PATIENCE (60 * SECOND)

#define WHY "ktriggerd was stopped"

static void stop_all(struct daemon *daemon, bool active_too)
{
	struct run *run, *next;

	for (run = TAILQ_FIRST(&daemon->runs); run; run = next) {
		next = TAILQ_NEXT(run, in_daemon);
		if (active_too || !run_has_process(run))
			run_stop(run, OUTCOME_INTERRUPTED, WHY);
	}
	if (active_too)
		hosting_stop(daemon, true);
}

static int on_patience_ended(sd_event_source *source, uint64_t time, void *data)
{
	stop_all(data, true);
	return 0;
}

/* Called after every event. Stopping a job again does nothing. */
static int on_progress(sd_event_source *source, void *data)
{
	struct daemon *daemon = data;
	struct run *oldest = TAILQ_FIRST(&daemon->runs);

	if (oldest)
		runs_stop(oldest->job, NULL, true, OUTCOME_INTERRUPTED, WHY);
	else if (!hosting_stop(daemon, false) && TAILQ_EMPTY(&daemon->loads))
		sd_event_exit(daemon->loop, 0);
	return 0;
}

void daemon_stop(struct daemon *daemon)
{
	if (daemon->stopping) {
		stop_all(daemon, true);
		return;
	}
	log_notice("stopping");
	sd_notify(0, "STOPPING=1");
	daemon->stopping = true;
	server_free(daemon->server);
	daemon->server = NULL;
	files_abandon(daemon);
	stop_all(daemon, false);
	need_success(
		sd_event_add_post(daemon->loop, NULL, on_progress, daemon));
	need_success(sd_event_add_time_relative(daemon->loop, NULL,
						CLOCK_BOOTTIME, PATIENCE / 1000,
						0, on_patience_ended, daemon));
	on_progress(NULL, daemon);
}
