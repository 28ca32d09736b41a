/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The terms on which a client adds a job. */
#ifndef KTRIGGERD_TERMS_H
#define KTRIGGERD_TERMS_H

#include "../jobs/job.h"

/* As account_check(), with a rest counted as an interval of that length. */
int terms_check(const struct job *job, const struct job_def *def,
		const struct job_terms *terms, struct ktrigger_error *error);

void terms_set(struct job *job, const struct job_terms *terms);

/* Whether its slots go by the time that passes, so that no step skips one. */
bool terms_move_with_steps(const struct job *job);

/* For jobs_each(): the wall clock was stepped by *(int64_t *)@step. */
void terms_follow_step(struct job *job, void *step);

/* After a commit: see to a job that has no slot left. */
void terms_tend(struct job *job);

#endif /* KTRIGGERD_TERMS_H */
