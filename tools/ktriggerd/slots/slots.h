/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A job's slots, and the path of one:
 *
 *   clock.c   the job's trigger fires, and the job goes on the ledger
 *   ledger.c  one transaction opens for all jobs that are on it
 *   slots.c   each slot that is due gets a record: it will run, or why not
 *   ledger.c  the transaction commits, or all of this is undone
 *   cluster/  that of a cluster job is claimed
 *   runs/     the run waits its turn, starts, and is retried or ends
 */
#ifndef KTRIGGERD_SLOTS_H
#define KTRIGGERD_SLOTS_H

#include "../jobs/job.h"

/* series.c */

/* The job's first slot after @time, or zero. */
uint64_t slot_after(const struct job *job, uint64_t time);

/* The last slot before @end, given that the slot @known is before it too. */
uint64_t slot_before(const struct job *job, uint64_t known, uint64_t end);

/* How long after its time a slot is taken up. In a cluster, jitter comes later. */
uint64_t slot_delay(const struct job *job);

/* The most slots that can come after the slot @first, up to @last. */
uint64_t slot_places(const struct job *job, uint64_t first, uint64_t last);

/* Set the count of @stretch from its ends. */
void slots_count(const struct job *job, struct record *stretch);

/* slots.c */

/* What came of a run that was asked for. */
struct request_to_run {
	int64_t record;
	enum outcome outcome;
};

/* Whether slots_record() has anything to do. */
bool slots_due(const struct job *job, uint64_t now);

/* In the ledger's transaction: make a record of each slot that is due. */
void slots_record(struct job *job, uint64_t now);

/* The most missed slots that a job with @def makes up for. */
unsigned int catchup_limit(const struct job_def *def);

/* Apply `overlap` to a run whose jitter is over: why it may not start, or NULL. */
const char *slots_judge_overlap(struct run *run);

#endif /* KTRIGGERD_SLOTS_H */
