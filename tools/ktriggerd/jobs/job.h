/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A job, and the table of them all. */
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
	bool over_rate; /* to make up for it would only make another */
	unsigned int made_up; /* of a schedule plugin's slots */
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
	struct run_list pending; /* likewise, while claimed or delayed */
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

#endif /* KTRIGGERD_JOB_H */
