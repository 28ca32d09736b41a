/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Where jobs come from: files, and requests whose keys are kept in the store. */
#ifndef KTRIGGERD_SOURCES_H
#define KTRIGGERD_SOURCES_H

#include <jansson.h>

#include "job.h"

/* files.c */

typedef void problem_handler(void *data, const char *file,
			     const struct job_diagnostic *problem);

/*
 * Read every job file and crontab, and make the jobs match. What is wrong is
 * logged, and told to @handler unless that is NULL. Returns how many files had
 * errors.
 */
unsigned int files_load(struct daemon *daemon, problem_handler *handler,
			void *data);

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
