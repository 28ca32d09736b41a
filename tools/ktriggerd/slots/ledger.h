/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* All writes to the store, gathered into one transaction at a time. */
#ifndef KTRIGGERD_LEDGER_H
#define KTRIGGERD_LEDGER_H

#include "../jobs/job.h"

void ledger_init(struct daemon *daemon);
void ledger_finish(struct daemon *daemon);

/* Have the next commit save the job and record its slots, or save the run. */
void ledger_add_job(struct job *job);
void ledger_add_run(struct run *run);
/* The same for a run that has only started, with less haste. */
void ledger_add_start(struct run *run);

/*
 * Commit now, and start what may then run. On failure the changes stay on the
 * ledger and are tried again. With @error, someone waits for the answer: the
 * commit is then durable.
 */
int ledger_commit(struct daemon *daemon, struct ktrigger_error *error);

/* The same, unless commits are failing. */
void ledger_catch_up(struct daemon *daemon);

#endif /* KTRIGGERD_LEDGER_H */
