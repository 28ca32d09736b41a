/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Keeping a plugin host for each job that has a plugin, and giving it work. */
#ifndef KTRIGGERD_HOSTING_H
#define KTRIGGERD_HOSTING_H

#include "run.h"

/*
 * Do whatever the job now needs: start, replace or stop its host, hand it runs,
 * ask it for the next slot.
 */
void hosting_tend(struct job *job);

/* The job was defined again, perhaps as it was; or its next slot is void. */
void hosting_redefined(struct job *job, bool changed);
void hosting_rescheduled(struct job *job);

/* Whether giving @def to @job, which may be NULL, takes a new host. */
bool hosting_would_load(const struct job *job, const struct job_def *def);

/* Stop a run of a plugin. That takes the whole host down with it. */
void hosting_stop_run(struct run *run);

/* Stop the oldest host, or all of them. Returns false if there is none. */
bool hosting_stop(struct daemon *daemon, bool all);

/* The plugin's status line or why it is down, or NULL. */
const char *hosting_status(const struct job *job);

/* Whether the job's schedule plugin has said that no slot is left. */
bool hosting_ended(const struct job *job);

void hosting_free(struct job *job);

#endif /* KTRIGGERD_HOSTING_H */
