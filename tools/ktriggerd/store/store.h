/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The store: what is known of each job, and the record of its slots, in SQLite.
 *
 * Calls do not fail one by one. The first failure is kept, later writes do
 * nothing, and store_commit() or store_check() then reports it.
 */
#ifndef KTRIGGERD_STORE_H
#define KTRIGGERD_STORE_H

#include <ktrigger/error.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct store;

enum outcome {
	OUTCOME_RUNNING,
	OUTCOME_OK,
	OUTCOME_FAILED,
	OUTCOME_TIMEOUT,
	OUTCOME_REPLACED,
	OUTCOME_OVERLAP,
	OUTCOME_MISSED,
	OUTCOME_PAUSED,
	OUTCOME_INTERRUPTED,
	OUTCOME_ELSEWHERE,
	OUTCOME_UNCLAIMED,
};

const char *outcome_name(enum outcome outcome);

/* What outlasts the daemon of a job. Times are nanoseconds since 1970. */
struct job_state {
	int64_t id; /* zero until it is saved */
	uint64_t schedule; /* a hash of it; zero once the job is gone */
	uint64_t origin; /* when it got that schedule */
	uint64_t accounted; /* every slot up to here has a record */
	uint64_t boot; /* the last boot for which @reboot was dealt with */
	unsigned int records;
	bool paused;
};

/* One slot, one run that was asked for, or a stretch of missed slots. */
struct record {
	int64_t id;
	uint64_t due;
	uint64_t last; /* of a stretch, else zero */
	uint64_t count; /* of a stretch, else zero */
	uint64_t started;
	uint64_t ended;
	uint64_t recheck; /* when to ask the cluster who ran it, or zero */
	enum outcome outcome;
	unsigned int attempts;
	int status; /* from wait(); -1 for none */
	bool at_least; /* the stretch was too long to count */
	bool manual;
	char *detail;
	char *node; /* that claimed it, in a cluster */
	char *output;
	size_t output_length;
};

#define RECHECK_NOW 1

/* Open or make the database at @path. Exits on failure. */
struct store *store_open(const char *path);
void store_close(struct store *store);

/* A durable commit survives a power cut; any commit survives a crash. */
void store_begin(struct store *store, bool durable);
int store_commit(struct store *store, struct ktrigger_error *error);

/* Report and clear a failure of reads outside a transaction. */
int store_check(struct store *store, struct ktrigger_error *error);
int store_check_and_log(struct store *store);
void store_check_or_die(struct store *store);

/* Do the slow part of past commits, if it is time. */
void store_tidy(struct store *store);

/* A random, positive id that lasts as long as the database. */
int64_t store_node(struct store *store);

/* jobs.c */

/* @state is left alone if the job is unknown. */
void store_load_job(struct store *store, uid_t owner, const char *name,
		    struct job_state *state);
void store_save_job(struct store *store, uid_t owner, const char *name,
		    struct job_state *state);

/* Drop all that is known of a job. */
void store_delete_job(struct store *store, struct job_state *state);

/* Keep the keys of a job that has no file, or forget them with NULL. */
void store_define_job(struct store *store, int64_t job, const char *keys);

/* Visit each job that is not gone. @keys is NULL for that of a file. */
typedef void store_job_visitor(void *data, uid_t owner, const char *name,
			       const char *keys);
void store_each_job(struct store *store, store_job_visitor *visit, void *data);

/* records.c */

/*
 * Add @record, and set its id unless it has one. Returns false, and adds nothing,
 * for a slot that has been recorded before, however long ago.
 */
bool store_add_record(struct store *store, int64_t job, struct record *record);
void store_update_record(struct store *store, const struct record *record);

/* Save what a recheck has found; the run's own results stay as they are. */
void store_revise_record(struct store *store, const struct record *record);

/* The highest id that a record has ever had. */
int64_t store_last_id(struct store *store);

/* Whether store_add_record() would refuse the slot. */
bool store_has_slot(struct store *store, int64_t job, uint64_t due);

/* The latest slot up to @end that has a record of its own, or zero. */
uint64_t store_last_slot(struct store *store, int64_t job, uint64_t end);

/* The strings of a visited record last only as long as the call. */
typedef void store_record_visitor(void *data, const struct record *record);

/* Visit up to @limit records with ids above @after, oldest first. */
unsigned int store_each_record(struct store *store, int64_t job, int64_t after,
			       unsigned int limit, store_record_visitor *visit,
			       void *data);

/* Fill in up to @capacity outcomes, newest first, and return how many. */
unsigned int store_recent(struct store *store, int64_t job,
			  enum outcome *outcomes, unsigned int capacity);

typedef void store_run_visitor(void *data, uid_t owner, const char *name,
			       const struct record *record);
void store_each_running(struct store *store, store_run_visitor *visit,
			void *data);

/* Of records that are not running: those to recheck by @now, and the first time. */
void store_each_recheck(struct store *store, uint64_t now, unsigned int limit,
			store_run_visitor *visit, void *data);
uint64_t store_next_recheck(struct store *store);

/* retention.c */

/* Drop a stretch, to put others in its place. False if it is gone already. */
bool store_drop_record(struct store *store, struct job_state *state,
		       int64_t id);

/* Drop the oldest records if the job has well over @keep. */
void store_prune(struct store *store, struct job_state *state,
		 unsigned int keep);

/* How many of @owner's jobs have records, or may come to. */
unsigned int store_count_jobs(struct store *store, uid_t owner);

/* Visit those of them that store_prune() would shorten. It gets no keys. */
void store_each_overgrown(struct store *store, uid_t owner, unsigned int keep,
			  store_job_visitor *visit, void *data);

/* Forget the slots of a job that its owner removed: its successor is new. */
void store_erase_history(struct store *store, struct job_state *state);

/* Forget all but the most recent of each owner's jobs that are gone. */
void store_prune_jobs(struct store *store);

#endif /* KTRIGGERD_STORE_H */
