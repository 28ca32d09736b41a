// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The ledger: all writes to the store, gathered into one transaction at a time.
 * A thousand slots that are due together share one commit, and none starts
 * before it. While commits fail, as on a full disk, nothing new starts, outcomes
 * wait in memory, and the slots that pass will be recorded as missed.
 */
#include <errno.h>
#include <string.h>
#include <systemd/sd-daemon.h>

#include "../jobs/account.h"
#include "../log.h"
#include "../process/runner.h"
#include "../runs/hosting.h"
#include "../sources/sources.h"
#include "../sources/terms.h"
#include "clock.h"
#include "ledger.h"
#include "slots.h"

#define RETRY_INTERVAL SECOND
#define START_DELAY (100 * MILLISECOND)

static void commit_soon(struct ledger *ledger)
{
	sd_event_source_set_enabled(ledger->soon, SD_EVENT_ONESHOT);
}

void ledger_add_job(struct job *job)
{
	struct ledger *ledger = &job->daemon->ledger;

	if (job->on_ledger)
		return;
	job->on_ledger = true;
	TAILQ_INSERT_TAIL(&ledger->jobs, job_ref(job), in_ledger);
	commit_soon(ledger);
}

static void list_run(struct ledger *ledger, struct run *run)
{
	if (!run->on_ledger)
		TAILQ_INSERT_TAIL(&ledger->changed, run, in_ledger);
	run->on_ledger = true;
}

void ledger_add_run(struct run *run)
{
	struct ledger *ledger = &run->job->daemon->ledger;

	list_run(ledger, run);
	commit_soon(ledger);
}

static int on_later(sd_event_source *source, uint64_t time, void *data)
{
	ledger_catch_up(data);
	return 0;
}

/* Nothing waits for a start, and the end repeats it, so they may share a commit. */
void ledger_add_start(struct run *run)
{
	struct daemon *daemon = run->job->daemon;
	struct ledger *ledger = &daemon->ledger;

	list_run(ledger, run);
	if (!ledger->later && !daemon->stopping)
		start_timer(daemon->loop, &ledger->later, START_DELAY, on_later,
			    daemon);
}

static bool states_differ(const struct job_state *a, const struct job_state *b)
{
	return memcmp(a, b, offsetof(struct job_state, paused) + sizeof(bool));
}

static bool is_for_store(const struct job *job, uint64_t now)
{
	return !job->terms.bound || job->now.state.id || slots_due(job, now);
}

static void write_job(struct job *job, uint64_t now)
{
	struct store *store = job->daemon->store;
	struct job_state *state = &job->now.state;
	struct job_state stored = job->saved;

	if (!is_for_store(job, now))
		return;
	job->account->recount |= !state->id ||
				 state->schedule != stored.schedule;
	if (job->terms.bound && !job->def && !job->run_count) {
		store_delete_job(store, state);
		return;
	}

	/* Its row must come first, and that of a gone job may have been pruned. */
	if (!state->id || !stored.schedule) {
		store_save_job(store, job->owner, job->name, state);
		stored = *state;
	}
	if (job->keys_changed)
		stored_job_write(job);
	if (slots_due(job, now))
		slots_record(job, now);
	store_prune(store, state, job->account->history);
	if (states_differ(state, &stored))
		store_save_job(store, job->owner, job->name, state);
}

static int write_all(struct daemon *daemon, uint64_t now, bool durable,
		     struct ktrigger_error *error)
{
	struct ledger *ledger = &daemon->ledger;
	bool needed = ledger->failure.code || !TAILQ_EMPTY(&ledger->changed);
	bool any_gone = false;
	struct job *job;
	struct run *run;

	TAILQ_FOREACH(job, &ledger->jobs, in_ledger) {
		needed |= is_for_store(job, now);
		durable |= slots_due(job, now);
		any_gone |= !job->now.state.schedule && !job->terms.bound;
		job->before = job->now;
	}
	if (!needed)
		return 0;
	store_begin(daemon->store, durable);
	TAILQ_FOREACH(run, &ledger->changed, in_ledger)
		store_update_record(daemon->store, &run->record);
	TAILQ_FOREACH(job, &ledger->jobs, in_ledger)
		write_job(job, now);
	if (any_gone)
		store_prune_jobs(daemon->store);
	return store_commit(daemon->store, error);
}

static struct run *take_run(struct run_list *list)
{
	struct run *run = TAILQ_FIRST(list);

	if (run) {
		TAILQ_REMOVE(list, run, in_ledger);
		run->on_ledger = false;
	}
	return run;
}

static void drop_changed_runs(struct ledger *ledger)
{
	struct run *run;

	while ((run = take_run(&ledger->changed)))
		if (run->state == RUN_OVER)
			run_free(run);
}

static void carry_out(struct ledger *ledger)
{
	struct job_list written = TAILQ_HEAD_INITIALIZER(written);
	struct job *job;
	struct run *run;

	drop_changed_runs(ledger);
	while ((run = take_run(&ledger->fresh)))
		run_committed(run);

	/* What changes from here on is for the next commit. */
	TAILQ_CONCAT(&written, &ledger->jobs, in_ledger);
	while ((job = TAILQ_FIRST(&written))) {
		TAILQ_REMOVE(&written, job, in_ledger);
		job->on_ledger = false;
		job->keys_changed = false;
		job->saved = job->now.state;
		if (!job->daemon->stopping)
			clock_arm(job);
		hosting_tend(job);
		terms_tend(job);
		job_unref(job);
	}
}

static void undo(struct ledger *ledger)
{
	struct job *job;
	struct run *run;

	while ((run = take_run(&ledger->fresh)))
		run_free(run);
	TAILQ_FOREACH(job, &ledger->jobs, in_ledger)
		job->now = job->before;
}

static void miss_slots(struct ledger *ledger, uint64_t now)
{
	struct gap gap = {
		.end = now,
		.why = ledger->failure.code == -ENOSPC ?
			       "the disk was full" :
			       "the state folder could not be written"
	};
	struct job *job;

	TAILQ_FOREACH(job, &ledger->jobs, in_ledger)
		if (slots_due(job, now))
			job->gap = gap;
}

static int on_retry(sd_event_source *source, uint64_t time, void *data)
{
	ledger_commit(data, NULL);
	return 0;
}

static void note_failure(struct daemon *daemon,
			 const struct ktrigger_error *error)
{
	struct ledger *ledger = &daemon->ledger;

	if (!ledger->failure.code) {
		log_error("NO JOB WILL START until this can be written: %s",
			  error->message);
		sd_notifyf(0, "STATUS=No job will start: %s", error->message);
	}
	ledger->failure = *error;
	if (!daemon->stopping)
		start_timer(daemon->loop, &ledger->retry, RETRY_INTERVAL,
			    on_retry, daemon);
}

static void note_success(struct ledger *ledger)
{
	if (!ledger->failure.code)
		return;
	log_notice(
		"the state folder can be written again, and jobs will start");
	sd_notify(0, "STATUS=");
	ledger->failure.code = 0;
	ledger->retry = sd_event_source_disable_unref(ledger->retry);
}

int ledger_commit(struct daemon *daemon, struct ktrigger_error *error)
{
	struct ledger *ledger = &daemon->ledger;
	struct ktrigger_error failure;
	uint64_t now;
	int err;

	if (TAILQ_EMPTY(&ledger->jobs) && TAILQ_EMPTY(&ledger->changed))
		return 0;

	/* A run that has just ended must not count as an overlap. */
	runner_collect(daemon->runner);
	ledger->later = sd_event_source_disable_unref(ledger->later);
	now = clock_check(daemon->clock);
	if (ledger->failure.code)
		miss_slots(ledger, now);

	err = write_all(daemon, now, error, &failure);
	if (err) {
		undo(ledger);
		note_failure(daemon, &failure);
		if (error)
			*error = failure;
	} else {
		note_success(ledger);
		runner_forget_reports(daemon->runner);
		carry_out(ledger);
		accounts_share_history(daemon);
	}
	store_tidy(daemon->store);
	return err;
}

void ledger_catch_up(struct daemon *daemon)
{
	if (!daemon->ledger.failure.code)
		ledger_commit(daemon, NULL);
}

static int on_soon(sd_event_source *source, void *data)
{
	ledger_catch_up(data);
	return 0;
}

void ledger_init(struct daemon *daemon)
{
	struct ledger *ledger = &daemon->ledger;

	TAILQ_INIT(&ledger->jobs);
	TAILQ_INIT(&ledger->fresh);
	TAILQ_INIT(&ledger->changed);
	need_success(sd_event_add_defer(daemon->loop, &ledger->soon, on_soon,
					daemon));
}

void ledger_finish(struct daemon *daemon)
{
	drop_changed_runs(&daemon->ledger);
	sd_event_source_disable_unref(daemon->ledger.soon);
	sd_event_source_disable_unref(daemon->ledger.later);
	sd_event_source_disable_unref(daemon->ledger.retry);
}
