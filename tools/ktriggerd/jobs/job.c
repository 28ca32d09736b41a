// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The table of jobs, and what a new definition means to a job. */
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "../cluster/cluster.h"
#include "../runs/hosting.h"
#include "../slots/clock.h"
#include "../slots/ledger.h"
#include "../slots/slots.h"
#include "account.h"
#include "fail.h"
#include "follower.h"

/* How long a first slot, given as "in 1ms", may take to reach the daemon. */
#define FIRST_SLOT_PATIENCE (60 * SECOND)

static int compare_jobs(const void *a, const void *b)
{
	const struct job *left = a, *right = b;

	if (left->owner != right->owner)
		return left->owner < right->owner ? -1 : 1;
	return strcmp(left->name, right->name);
}

struct job *job_find(struct daemon *daemon, uid_t owner, const char *name)
{
	struct job key = { .owner = owner, .name = name };
	struct job **found = tfind(&key, &daemon->jobs, compare_jobs);

	return found ? *found : NULL;
}

struct job *job_get(struct daemon *daemon, uid_t owner, const char *name)
{
	struct job *job = job_find(daemon, owner, name);
	size_t size = strlen(name) + 1;

	if (job)
		return job_ref(job);

	job = need(calloc(1, sizeof(*job) + size));
	job->daemon = daemon;
	job->account = account_get(daemon, owner);
	job->name = memcpy(job + 1, name, size);
	job->owner = owner;
	TAILQ_INIT(&job->runs);
	TAILQ_INIT(&job->pending);

	/* To go on without its state would be to run its slots again. */
	store_load_job(daemon->store, owner, name, &job->now.state);
	store_check_or_die(daemon->store);
	job->saved = job->now.state;
	need(tsearch(job, &daemon->jobs, compare_jobs));
	daemon->job_count++;
	return job_ref(job);
}

struct job *job_ref(struct job *job)
{
	job->references++;
	return job;
}

static void job_free(void *data)
{
	struct job *job = data;

	hosting_free(job);
	if (job->def)
		job_def_unref(job->def);
	free(job);
}

void job_unref(struct job *job)
{
	if (--job->references || job->def || job_exists(job))
		return;
	clock_forget(job);
	tdelete(job, &job->daemon->jobs, compare_jobs);
	job->daemon->job_count--;
	job_free(job);
}

void jobs_free(struct daemon *daemon)
{
	tdestroy(daemon->jobs, job_free);
}

struct walk {
	void (*visit)(struct job *job, void *data);
	void *data;
};

static void visit_node(const void *node, VISIT when, void *data)
{
	const struct walk *walk = data;

	if (when == leaf || when == postorder)
		walk->visit(*(struct job *const *)node, walk->data);
}

void jobs_each(struct daemon *daemon, void (*visit)(struct job *, void *),
	       void *data)
{
	twalk_r(daemon->jobs, visit_node, &(struct walk){ visit, data });
}

static void add_to_snapshot(struct job *job, void *data)
{
	struct job ***end = data;

	*(*end)++ = job_ref(job);
}

struct job **jobs_snapshot(struct daemon *daemon, size_t *count)
{
	struct job **jobs =
		need(calloc(daemon->job_count + 1, sizeof(struct job *)));
	struct job **end = jobs;

	jobs_each(daemon, add_to_snapshot, &end);
	*count = end - jobs;
	return jobs;
}

const char *job_fault(const struct job *job)
{
	return job->broken ?
		       "its keys are no longer valid; remove it, or add it anew" :
		       "it was not loaded from its file; 'ktrigctl job reload' says why";
}

int job_acceptable(struct daemon *daemon, const struct job_def *def,
		   struct ktrigger_error *error)
{
	if (def->cluster && !daemon->cluster)
		return kt_fail(
			error, -EOPNOTSUPP,
			"job %s has cluster = true, but ktriggerd was started without --cluster",
			def->name);
	if (def->cluster && !account_name(account_get(daemon, def->owner)))
		return kt_fail(
			error, -ENOENT,
			"job %s has cluster = true, but its owner, uid %u, has no name for other machines to know",
			def->name, def->owner);
	if (def->every && def->every < EVERY_MIN)
		return kt_fail(error, -EINVAL,
			       "job %s: every must be 1ms or more", def->name);
	return 0;
}

/* Never zero. A change of any other key leaves the job's slots as they are. */
static uint64_t hash_schedule(const struct job_def *def)
{
	uint64_t hash = hash_text(
		def->when * 4 + def->cluster * 2 + def->enabled, NULL);

	hash = hash_text(hash ^ def->every, job_def_get(def, "cron"));
	hash = hash_text(hash ^ def->at, def->schedule_plugin);
	if (def->when == JOB_WHEN_CRON)
		hash = hash_text(hash, job_def_get(def, "zone"));
	for (size_t i = 0; i < def->pair_count; i++)
		if (job_schedule_parameter(&def->pairs[i]))
			hash = hash_text(hash_text(hash, def->pairs[i].key),
					 def->pairs[i].value);
	return hash ?: 1;
}

/* A schedule starts now: nothing before it is missed or caught up. */
static void start_schedule(struct job *job, uint64_t now)
{
	struct job_state *state = &job->now.state;
	const struct job_def *def = job->def;
	bool past = def->has_at && def->at && def->at <= now;

	state->origin = roundup(now, MILLISECOND);
	state->accounted = state->origin;
	job->gap = (struct gap){};

	/* As under cron, @reboot waits for a boot if it is new since this one. */
	if (job->daemon->started)
		state->boot = job->daemon->boot;

	if (!def->has_at)
		return;
	state->accounted = now;
	if (past && !def->every) {
		state->accounted = def->at - 1;
		if (def->file)
			job->gap = (struct gap){
				.end = now,
				.why = "its time had passed when it was loaded"
			};
	} else if (past && !def->file &&
		   now - def->at < MIN(def->every, FIRST_SLOT_PATIENCE)) {
		state->accounted = def->at - 1;
	}
}

static void set_def(struct job *job, struct job_def *def)
{
	struct job_def *old = job->def;

	account_charge(job->account, old, -1);
	account_charge(job->account, def, 1);
	cluster_def_changed(job->daemon, old);
	cluster_def_changed(job->daemon, def);
	job->def = def ? job_def_ref(def) : NULL;
	job->broken = false;
	if (def && def->file)
		job->terms = (struct job_terms){};
	if (old)
		job_def_unref(old);
}

void job_define(struct job *job, struct job_def *def)
{
	struct daemon *daemon = job->daemon;
	uint64_t now = clock_check(daemon->clock);
	uint64_t schedule = hash_schedule(def);
	bool unchanged = job->def && job_def_equal(job->def, def);

	if (!job->def)
		job->gap = (struct gap){
			.end = now,
			.why = daemon->started ?
				       "its file could not be loaded" :
				       "ktriggerd was not running"
		};
	set_def(job, def);
	hosting_redefined(job, !unchanged);
	if (unchanged && (job->trigger || !job->now.next))
		return;

	job->jitter = def->jitter ?
			      hash_text(daemon->host ^ job->owner, job->name) %
				      def->jitter :
			      0;
	if (job->now.state.schedule != schedule) {
		job->now.state.schedule = schedule;
		start_schedule(job, now);
	}
	job->now.state.accounted = MIN(job->now.state.accounted,
				       roundup(now, MILLISECOND));
	job_reschedule(job);
}

void job_move(struct job *job, struct job_def *def)
{
	set_def(job, def);
	job->now.state.schedule = hash_schedule(def);
	job_reschedule(job);
}

void job_retire(struct job *job)
{
	set_def(job, NULL);
	hosting_redefined(job, true);
	job->now.state.schedule = 0;
	job->now.state.accounted = read_clock(CLOCK_REALTIME);
	job_reschedule(job);
	runs_stop(job, NULL, false, OUTCOME_INTERRUPTED, "the job was removed");
	followers_tell(job, NEWS_ENDED, NULL);
}

void job_reschedule(struct job *job)
{
	const struct job_state *state = &job->now.state;

	job->now.next = job->def && job->def->enabled ?
				slot_after(job, state->accounted) :
				0;
	hosting_rescheduled(job);
	ledger_add_job(job);
}
