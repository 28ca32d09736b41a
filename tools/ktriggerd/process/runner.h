/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The daemon's side of running commands. launch.h shows the whole. */
#ifndef KTRIGGERD_RUNNER_H
#define KTRIGGERD_RUNNER_H

#include <systemd/sd-event.h>

#include "launch.h"

struct runner;

/* One attempt. It is freed just before its last report is passed on. */
struct attempt;

typedef void report_handler(void *data, const struct report *report);

/* Start the launcher, once the last daemon's has finished. Exits on failure. */
struct runner *runner_new(sd_event *loop, int state_folder,
			  report_handler *handler);
void runner_free(struct runner *runner);

/* Its reports go to the handler with @data, and never before these return. */
struct attempt *runner_launch(struct runner *runner,
			      const struct launch *launch, void *data);

/* Take over an attempt of an earlier daemon's, whether it has ended or not. */
struct attempt *runner_adopt(struct runner *runner, int64_t run, void *data);

/* Pass on the reports that have come, as the event loop does by itself. */
void runner_collect(struct runner *runner);

/* All that they said is in the store, so their files are no longer needed. */
void runner_forget_reports(struct runner *runner);

/* Have TERM, and after the grace period KILL, sent to all its processes. */
void attempt_stop(struct attempt *attempt);

#endif /* KTRIGGERD_RUNNER_H */
