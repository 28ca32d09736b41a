// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Claiming slots, and telling the other nodes which jobs are running here. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "../slots/slots.h"
#include "internal.h"
#include "members.h"

#define CLAIM_BATCH 2000

/* A claim that may have been committed is worth waiting for: no other can win. */
#define DOUBT_PATIENCE (60 * SECOND)

/* Time for an outcome to be committed, and for other nodes to claim the slot. */
#define RECHECK_DELAY SECOND

static bool runs_alone(const struct job *job)
{
	return job->def && job->def->cluster &&
	       job->def->overlap != JOB_OVERLAP_ALLOW;
}

static int64_t token_of(const struct cluster *cluster, const struct run *run)
{
	return cluster->tokens + run->record.id;
}

void cluster_claim(struct run *run)
{
	struct cluster *cluster = run->job->daemon->cluster;

	TAILQ_INSERT_TAIL(&cluster->claims, run, in_cluster);
	run->job->claim_count++;
	errand_want(cluster, ERRAND_CLAIM);
}

void cluster_withdraw(struct run *run)
{
	TAILQ_REMOVE(&run->job->daemon->cluster->claims, run, in_cluster);
	run->job->claim_count--;
}

void cluster_run_changed(const struct run *run)
{
	struct cluster *cluster = run->job->daemon->cluster;

	if (!cluster)
		return;
	if (run->record.recheck)
		errand_want_within(cluster, ERRAND_RECHECK, RECHECK_DELAY);

	if (run->holds_job || (run->record.manual && runs_alone(run->job)))
		errand_want(cluster, ERRAND_RUNNING);
}

void record_elsewhere(struct record *record, const char *name)
{
	record->outcome = OUTCOME_ELSEWHERE;
	record->recheck = 0;
	set_text(&record->node, name);
	free(record->detail);
	record->detail = format_text("on %s", name);
}

static json_t *prepare_claims(struct cluster *cluster)
{
	struct run *run, *next;
	json_t *claims = NULL;

	for (run = TAILQ_FIRST(&cluster->claims);
	     run && json_array_size(claims) < CLAIM_BATCH; run = next) {
		next = TAILQ_NEXT(run, in_cluster);
		if (!run->first_asked && run_stop_if_unwanted(run))
			continue;
		run->holds_job = runs_alone(run->job);
		claims = claims ?: need(json_array());
		need_success(json_array_append_new(
			claims,
			json_pack("{so sI sI sb}", "job", job_key(run->job),
				  "due", (json_int_t)run->record.due, "token",
				  (json_int_t)token_of(cluster, run), "alone",
				  run->holds_job)));
		run->first_asked = run->first_asked ?:
						      read_clock(CLOCK_BOOTTIME);
	}
	return claims;
}

static void take_verdict(struct run *run, const json_t *verdict)
{
	const char *won = text_of(verdict, "won");
	const char *lost = text_of(verdict, "lost");
	const char *busy = text_of(verdict, "busy");
	struct record *record = &run->record;

	run->holds_job &= !!*won;
	if (*won) {
		record->recheck = 0;
		set_text(&record->node, won);
		run_claimed(run);
	} else if (*lost) {
		record_elsewhere(record, lost);
		run_finish(run, OUTCOME_ELSEWHERE);
	} else if (json_object_get(verdict, "busy")) {
		free(record->detail);
		record->detail =
			format_text("the last run was still going on %s",
				    *busy ? busy : "another node");
		run_finish(run, OUTCOME_OVERLAP);
	} else {
		record->recheck = 0;
		set_text(
			&record->detail,
			"the cluster no longer knows whether a slot this old has run");
		run_finish(run, OUTCOME_UNCLAIMED);
	}
}

/* Claims are asked in order, so those that have a verdict are the first. */
static void take_verdicts(struct cluster *cluster, json_t *verdicts)
{
	struct run *run;

	while ((run = TAILQ_FIRST(&cluster->claims))) {
		const json_t *verdict;
		char token[24];

		snprintf(token, sizeof(token), "%" PRId64,
			 token_of(cluster, run));
		verdict = json_object_get(verdicts, token);
		if (!verdict) {
			errand_want(cluster, ERRAND_CLAIM);
			return;
		}
		take_verdict(run, verdict);
	}
}

const struct errand claim_errand = { "SELECT ktrigger_claim($1)",
				     prepare_claims, take_verdicts };

/* The time without a database counts as downtime does. */
static bool to_be_caught_up(const struct run *run)
{
	const struct job *job = run->job;
	uint64_t within = job->def->catchup_within;

	if (within && read_clock(CLOCK_REALTIME) > run->record.due + within)
		return false;
	return job->claim_count <= catchup_limit(job->def);
}

void claims_interrupt(struct cluster *cluster, bool refused)
{
	uint64_t now = read_clock(CLOCK_BOOTTIME);
	struct run *run, *next;

	for (run = TAILQ_FIRST(&cluster->claims); run; run = next) {
		next = TAILQ_NEXT(run, in_cluster);
		if (run->first_asked ? now - run->first_asked < DOUBT_PATIENCE :
				       !refused)
			continue;
		if (to_be_caught_up(run))
			continue;
		set_text(&run->record.detail,
			 "the cluster's database was away");
		run_finish(run, OUTCOME_UNCLAIMED);
	}
}

static json_t *prepare_running(struct cluster *cluster)
{
	json_t *jobs = need(json_array());
	struct run *run;

	TAILQ_FOREACH(run, &cluster->daemon->runs, in_daemon) {
		if (run->state != RUN_CLAIMING && runs_alone(run->job)) {
			need_success(
				json_array_append_new(jobs, job_key(run->job)));
			run->holds_job = true;
		}
	}
	return jobs;
}

const struct errand running_errand = { "SELECT ktrigger_set_running($1)",
				       prepare_running, NULL };
