// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The life of a run: waiting its turn, retries, being stopped, its outcome. */
#include <inttypes.h>
#include <stdlib.h>

#include "../cluster/cluster.h"
#include "../jobs/account.h"
#include "../jobs/follower.h"
#include "../log.h"
#include "../process/runner.h"
#include "../slots/ledger.h"
#include "../slots/slots.h"
#include "hosting.h"

/* The rest before a retry doubles from the first to the longest. */
#define REST_FIRST SECOND
#define REST_LONGEST (300 * SECOND)

struct run *run_new(struct job *job, uint64_t due)
{
	struct run *run = need(calloc(1, sizeof(*run)));

	run->job = job_ref(job);
	run->record.due = due;
	run->record.status = -1;
	return run;
}

void run_free(struct run *run)
{
	job_unref(run->job);
	free(run->record.detail);
	free(run->record.node);
	free(run->record.output);
	free(run);
}

static void announce(const struct run *run)
{
	const struct record *record = &run->record;
	bool as_meant = record->outcome == OUTCOME_OK ||
			record->outcome == OUTCOME_PAUSED ||
			record->outcome == OUTCOME_ELSEWHERE;
	char due[KTRIGGER_TIME_SIZE];

	followers_tell(run->job, NEWS_OUTCOME, record);
	cluster_run_changed(run);
	format_time(due, record->due);
	if (record->count > 1)
		job_log(LOG_WARNING, run->job,
			"%s%" PRIu64 " slots from %s: missed: %s",
			record->at_least ? "at least " : "", record->count, due,
			record->detail);
	else
		job_log(as_meant ? LOG_INFO : LOG_WARNING, run->job,
			"%s: %s%s%s", due, outcome_name(record->outcome),
			record->detail ? ": " : "", record->detail ?: "");
}

static struct run_list *list_of(const struct run *run)
{
	return run->state < RUN_WAITING ? &run->job->pending : &run->job->runs;
}

static void enlist(struct run *run, enum run_state state)
{
	struct job *job = run->job;

	run->state = state;
	TAILQ_INSERT_TAIL(list_of(run), run, in_job);
	TAILQ_INSERT_TAIL(&job->daemon->runs, run, in_daemon);
	job->run_count++;
	job->account->runs++;
}

static void start_attempt(struct run *run)
{
	struct record *record = &run->record;

	run->timer = sd_event_source_disable_unref(run->timer);
	run->state = RUN_ACTIVE;
	record->attempts++;
	set_text(&record->detail, NULL);
	if (run->job->def->action_plugin)
		ledger_add_job(run->job); /* which tends its host */
	else
		run_launch(run);
}

void run_finish(struct run *run, enum outcome outcome)
{
	struct job *job = run->job;

	run->timer = sd_event_source_disable_unref(run->timer);
	if (run->state == RUN_CLAIMING)
		cluster_withdraw(run);
	TAILQ_REMOVE(list_of(run), run, in_job);
	run->state = RUN_OVER;
	run->record.outcome = outcome;
	TAILQ_REMOVE(&job->daemon->runs, run, in_daemon);
	job->run_count--;
	job->account->runs--;
	ledger_add_run(run);
	ledger_add_job(job);
	announce(run);
}

bool run_stop_if_unwanted(struct run *run)
{
	const struct job *job = run->job;

	if (!run->record.manual && job->now.state.paused)
		run_stop(run, OUTCOME_PAUSED, "the job was paused");
	else if (!run->record.manual && !job->def->enabled)
		run_stop(run, OUTCOME_INTERRUPTED, "the job was disabled");
	return run->state == RUN_OVER;
}

static void start_next(struct job *job)
{
	struct run *run;

	while ((run = TAILQ_FIRST(&job->runs)) && run->state == RUN_WAITING)
		if (!run_stop_if_unwanted(run))
			start_attempt(run);
}

void run_stop(struct run *run, enum outcome outcome, const char *why)
{
	if (run->stop.why)
		return;
	run->stop.outcome = outcome;
	run->stop.why = why;
	if (run_has_process(run)) {
		job_log(LOG_INFO, run->job, "stopping it: %s", why);
		if (run->attempt)
			attempt_stop(run->attempt);
		else
			hosting_stop_run(run);
		return;
	}
	free(run->record.detail);
	run->record.detail = format_text("%s before %s", why,
					 run->state == RUN_RESTING ?
						 "a retry" :
						 "this run could start");
	run_finish(run, outcome);
}

void runs_stop(struct job *job, const struct run *end, bool active_too,
	       enum outcome outcome, const char *why)
{
	struct run *run, *next;

	while (!end && (run = TAILQ_FIRST(&job->pending)))
		run_stop(run, outcome, why);
	for (run = TAILQ_FIRST(&job->runs); run != end; run = next) {
		next = TAILQ_NEXT(run, in_job);
		if (active_too || !run_has_process(run))
			run_stop(run, outcome, why);
	}
}

/* Start a run that has just come to RUN_WAITING, or have it wait its turn. */
static void admit(struct run *run)
{
	struct job *job = run->job;

	followers_tell(job, NEWS_FIRED, &run->record);
	if (run->replaces)
		runs_stop(job, run, true, OUTCOME_REPLACED,
			  "a later slot took its place");
	if (job->def->overlap == JOB_OVERLAP_ALLOW ||
	    run == TAILQ_FIRST(&job->runs)) {
		start_attempt(run);
	} else {
		set_text(&run->record.detail, "waiting for the last run");
		ledger_add_run(run);
	}
}

void run_committed(struct run *run)
{
	if (run->record.outcome != OUTCOME_RUNNING) {
		announce(run);
		run_free(run);
	} else if (run->job->def->cluster && !run->record.manual) {
		enlist(run, RUN_CLAIMING);
		cluster_claim(run);
	} else {
		enlist(run, RUN_WAITING);
		cluster_run_changed(run);
		admit(run);
	}
}

static void end_pending(struct run *run)
{
	TAILQ_REMOVE(&run->job->pending, run, in_job);
	TAILQ_INSERT_TAIL(&run->job->runs, run, in_job);
	run->state = RUN_WAITING;
	admit(run);
}

static int on_delayed(sd_event_source *source, uint64_t time, void *data)
{
	struct run *run = data;

	runner_collect(run->job->daemon->runner);
	if (run_stop_if_unwanted(run))
		return 0;
	set_text(&run->record.detail, slots_judge_overlap(run));
	if (run->record.detail)
		run_finish(run, OUTCOME_OVERLAP);
	else
		end_pending(run);
	return 0;
}

void run_claimed(struct run *run)
{
	uint64_t due = run->record.due, jitter = run->job->jitter;
	uint64_t late = MAX(read_clock(CLOCK_REALTIME), due) - due;

	cluster_withdraw(run);
	set_text(&run->record.detail, NULL);
	if (!run->jittered) {
		end_pending(run);
		return;
	}
	run->state = RUN_DELAYED;
	set_text(&run->record.detail, "waiting out its jitter");
	ledger_add_run(run);
	start_timer(run->job->daemon->loop, &run->timer,
		    jitter - MIN(late, jitter), on_delayed, run);
}

static int on_rested(sd_event_source *source, uint64_t time, void *data)
{
	start_attempt(data);
	return 0;
}

uint64_t rest_after(unsigned int failures)
{
	return MIN(REST_FIRST << MIN(failures - 1, 16), REST_LONGEST);
}

static void rest(struct run *run)
{
	struct record *record = &run->record;
	uint64_t delay = rest_after(record->attempts);
	char text[KTRIGGER_TIME_SIZE], *failure = record->detail;

	ktrigger_duration_format(text, delay);
	record->detail = format_text("%s; to be tried again after %s",
				     failure ?: "failed", text);
	free(failure);
	job_log(LOG_NOTICE, run->job, "%s", record->detail);
	run->state = RUN_RESTING;
	start_timer(run->job->daemon->loop, &run->timer, delay, on_rested, run);
	ledger_add_run(run);
}

void run_attempt_ended(struct run *run, enum outcome outcome)
{
	struct job *job = run->job;

	if (outcome == OUTCOME_INTERRUPTED && run->stop.why) {
		outcome = run->stop.outcome;
		set_text(&run->record.detail, run->stop.why);
	}
	if ((outcome == OUTCOME_FAILED || outcome == OUTCOME_TIMEOUT) &&
	    job->def && run->record.attempts <= job->def->retries &&
	    !run->stop.why && !job->daemon->stopping) {
		rest(run);
		return;
	}
	run_finish(run, outcome);
	if (job->def)
		start_next(job);
}

static void recover(void *data, uid_t owner, const char *name,
		    const struct record *record)
{
	struct daemon *daemon = data;
	struct job *job = job_get(daemon, owner, name);
	struct run *run = run_new(job, record->due);

	run->record = *record;
	run->record.detail = NULL;
	run->record.node = NULL;
	run->record.output = NULL;
	set_text(&run->record.node, record->node);
	run_keep_output(run, record->output, record->output_length);
	enlist(run, RUN_ACTIVE);
	run->adopted = true;
	run->attempt = runner_adopt(daemon->runner, record->id, run);
	job_unref(job);
}

void runs_recover(struct daemon *daemon)
{
	store_each_running(daemon->store, recover, daemon);
	store_check_or_die(daemon->store);
	runner_collect(daemon->runner);
}
