/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Where jobs come from: files, and requests whose keys are kept in the store. */
#ifndef KTRIGGERD_SOURCES_H
#define KTRIGGERD_SOURCES_H

#include <jansson.h>

#include "../jobs/job.h"

/* files.c */

/* Whoever asked for a load. @done is the last call, and may free it. */
struct load_listener {
	void (*problem)(struct load_listener *listener, const char *file,
			const struct job_diagnostic *problem);
	void (*done)(struct load_listener *listener, unsigned int bad_files);
};

/*
 * Read every job file and crontab, and make the jobs match. What is wrong is
 * logged, and told to @listener unless that is NULL. A reload that has plugins
 * to try ends later, as does one that must wait for such a reload.
 */
void files_load(struct daemon *daemon, struct load_listener *listener);

/* At shutdown: cut short the trials. The loads then end, and change nothing. */
void files_abandon(struct daemon *daemon);

/* stored.c */

/* Make a definition of @keys, an object whose values must be strings. */
int def_from_json(struct job_def **def, struct daemon *daemon, uid_t owner,
		  const char *name, json_t *keys, struct ktrigger_error *error);

/*
 * Make a job of @def, and return a reference to it. Unless it is bound, the
 * next step is to commit it, which on failure takes it away again.
 */
int stored_job_define(struct job **result, struct daemon *daemon,
		      struct job_def *def, const struct job_terms *terms,
		      struct ktrigger_error *error);
int stored_job_commit(struct job *job, struct ktrigger_error *error);

/* On failure this changes nothing. */
int stored_job_remove(struct job *job, struct ktrigger_error *error);

/* In the ledger's transaction: keep the keys, or else drop the history. */
void stored_job_write(struct job *job);

/* At start: make a job of each that the store knows. */
void stored_jobs_load(struct daemon *daemon);

#endif /* KTRIGGERD_SOURCES_H */
