/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A record that is being made, and the run that it stands for, if any. */
#ifndef KTRIGGERD_RUN_H
#define KTRIGGERD_RUN_H

#include <ktrigger/calendar.h>

#include "../jobs/job.h"

struct report;

enum run_state {
	RUN_FRESH, /* not committed yet */
	RUN_CLAIMING, /* in the cluster */
	RUN_DELAYED, /* by jitter, once it is claimed */
	RUN_WAITING, /* for the job's earlier runs */
	RUN_ACTIVE,
	RUN_RESTING, /* before a retry */
	RUN_OVER, /* freed once its outcome is committed */
};

struct run {
	struct job *job;
	struct record record;
	enum run_state state;
	uint64_t missed; /* slots, just before this one */
	bool replaces; /* the job's earlier runs */
	bool adopted; /* from an earlier daemon */

	/* In a cluster: */
	bool jittered; /* it is to be delayed, and `overlap` applies after that */
	bool holds_job; /* the database may say that the job is running here */
	uint64_t first_asked; /* for its claim, on the boot clock */

	TAILQ_ENTRY(run) in_cluster; /* while RUN_CLAIMING */

	/* What to record once it has stopped; @why is NULL until it is asked to. */
	struct {
		enum outcome outcome;
		const char *why;
	} stop;

	struct attempt *attempt; /* of a command */
	bool handed_over; /* to the host of a plugin */
	bool timed_out; /* likewise */
	sd_event_source *timer; /* for that, a rest or a delay */

	/* From RUN_CLAIMING to RUN_RESTING: */
	TAILQ_ENTRY(run) in_job;
	TAILQ_ENTRY(run) in_daemon;

	TAILQ_ENTRY(run) in_ledger;
	bool on_ledger;
};

#define TIMEOUT_DETAIL "it ran past its timeout"

static inline bool run_has_process(const struct run *run)
{
	return run->attempt || run->handed_over;
}

/* run.c */

struct run *run_new(struct job *job, uint64_t due);
void run_free(struct run *run);

/* Its record is safe: start it, have it wait, or say why it will not run. */
void run_committed(struct run *run);

/* Its slot is this node's. */
void run_claimed(struct run *run);

/* Record @outcome, which its detail explains. It must have no process. */
void run_finish(struct run *run, enum outcome outcome);

/* End a run that has not begun if its job is now paused or disabled. */
bool run_stop_if_unwanted(struct run *run);

/* End it with @outcome: at once, or when its processes are gone. */
void run_stop(struct run *run, enum outcome outcome, const char *why);

/* The same for the job's runs before @end, or for all of them with NULL. */
void runs_stop(struct job *job, const struct run *end, bool active_too,
	       enum outcome outcome, const char *why);

/* An attempt is over, and the record holds all of it but the outcome. */
void run_attempt_ended(struct run *run, enum outcome outcome);

/* How long to wait after @failures failures in a row. */
uint64_t rest_after(unsigned int failures);

/* Take up the runs that the last daemon left unfinished. */
void runs_recover(struct daemon *daemon);

/* attempt.c */

void run_launch(struct run *run);
void run_keep_output(struct run *run, const char *bytes, size_t length);
void run_take_report(void *data, const struct report *report);

/* RFC 3339 in UTC, with nanoseconds unless there are none. */
const char *format_time(char text[KTRIGGER_TIME_SIZE], uint64_t time);

#endif /* KTRIGGERD_RUN_H */
