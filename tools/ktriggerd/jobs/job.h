/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A job, and the path of one of its slots:
 *
 *   clock.c   its trigger fires, and the job goes on the ledger
 *   ledger.c  one transaction opens for all jobs that are on it
 *   slots.c   each slot that is due gets a record: it will run, or why not
 *   ledger.c  the transaction commits, or all of this is undone
 *   cluster/  that of a cluster job is claimed
 *   run.c     the run waits its turn, starts, and is retried or ends
 */
#ifndef KTRIGGERD_JOB_H
#define KTRIGGERD_JOB_H

#include "../daemon.h"
#include "../store/store.h"

/* A slot costs a commit and a process; for less, use the library. */
#define EVERY_MIN MILLISECOND

/* Time in which slots could not run. It is behind us. */
struct gap {
	uint64_t end;
	uint64_t jump; /* how far the clock jumped, if it did */
	const char *why;
	bool stepped; /* the clock was set, and no time has passed */
};

/* How far a job has got. A commit that fails puts it back. */
struct progress {
	struct job_state state;
	uint64_t next; /* the first slot with no record; zero for none */
};

/* What a client may ask of a job, beyond its keys. */
struct job_terms {
	bool bound; /* to a connection; the store has it only from its first slot */
	bool relative; /* `at` stands for a delay */
	uint64_t rest; /* after each run, `at` moves this far ahead */
};

struct job {
	struct daemon *daemon;
	struct account *account;
	const char *name;
	uid_t owner;
	unsigned int references; /* by runs, the ledger and listings */

	/* NULL once it is gone, or while its file cannot be read. */
	struct job_def *def;
	struct job_def *claim; /* for files_load() */
	bool broken; /* its stored keys are no longer valid */
	struct job_terms terms;
	LIST_HEAD(, follower) followers;

	struct progress now;
	struct progress before; /* the open transaction */
	struct job_state saved; /* as the store has it */
	struct gap gap;
	uint64_t jitter;
	uint64_t trigger;
	uint64_t armed; /* the trigger's deadline; zero while it is idle */

	struct run_list runs; /* oldest first */
	struct run_list
		pending; /* likewise, while they are claimed or delayed */
	unsigned int run_count; /* of both */
	unsigned int claim_count;
	struct hosting *hosting; /* if it has, or had, a plugin */

	/* What the next commit has to do, while the job is on the ledger. */
	TAILQ_ENTRY(job) in_ledger;
	bool on_ledger;
	bool keys_changed;
	bool removing;
	struct request_to_run *asked;
};

/* It has a definition, or had one that cannot be loaded now. */
static inline bool job_exists(const struct job *job)
{
	return job->now.state.schedule;
}

#define job_log(level, job, ...) \
	log_job(level, (job)->owner, (job)->name, __VA_ARGS__)

/* job.c */

struct job *job_find(struct daemon *daemon, uid_t owner, const char *name);

/* Find a job, or make it with its stored state. Returns a reference. */
struct job *job_get(struct daemon *daemon, uid_t owner, const char *name);
struct job *job_ref(struct job *job);
void job_unref(struct job *job);

/* A reference to each job, by owner and name, in an array to free. */
struct job **jobs_snapshot(struct daemon *daemon, size_t *count);

/* @visit must not make or free any job. */
void jobs_each(struct daemon *daemon, void (*visit)(struct job *, void *),
	       void *data);
void jobs_free(struct daemon *daemon);

/* Why a job that exists has no definition, and the remedy. */
const char *job_fault(const struct job *job);

/* Whether this daemon can take @def at all. */
int job_acceptable(struct daemon *daemon, const struct job_def *def,
		   struct ktrigger_error *error);

/* Give the job a definition, its first or a new one. Runs go on. */
void job_define(struct job *job, struct job_def *def);

/* Give it one that differs only in `at`. Its plugin is not disturbed. */
void job_move(struct job *job, struct job_def *def);

/* Take its definition away. Attempts that have started finish. */
void job_retire(struct job *job);

/* Find the next slot anew, after a change of definition, clock or zone. */
void job_reschedule(struct job *job);

/* terms.c */

/* For jobs_each(): the wall clock was stepped by *(int64_t *)@step. */
void terms_follow_step(struct job *job, void *step);

/* After a commit: see to a job that has no slot left. */
void terms_tend(struct job *job);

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

/* ledger.c */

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

#endif /* KTRIGGERD_JOB_H */
