// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The terms on which a client adds a job. Slots lie on the wall clock, so a
 * delay that outlasts a step, or a rest after each run, is kept by giving the
 * job a new `at`.
 */
#include <stdlib.h>
#include <string.h>

#include "../jobs/account.h"
#include "../jobs/follower.h"
#include "../log.h"
#include "../runs/hosting.h"
#include "terms.h"

static uint64_t slots_per_hour(const struct job_terms *terms)
{
	return terms->rest ? 3600 * SECOND / terms->rest : 0;
}

int terms_check(const struct job *job, const struct job_def *def,
		const struct job_terms *terms, struct ktrigger_error *error)
{
	struct account after = *job->account;

	after.slots_per_hour += slots_per_hour(terms) -
				slots_per_hour(&job->terms);
	return account_check(&after, def, error);
}

void terms_set(struct job *job, const struct job_terms *terms)
{
	job->account->slots_per_hour += slots_per_hour(terms) -
					slots_per_hour(&job->terms);
	job->terms = *terms;
}

static void move_to(struct job *job, uint64_t at)
{
	const struct job_def *old = job->def;
	struct job_pair pairs[JOB_KEYS_MAX];
	struct job_draft draft = { .name = old->name,
				   .owner = old->owner,
				   .pairs = pairs,
				   .pair_count = old->pair_count };
	char text[KTRIGGER_TIME_SIZE];
	struct ktrigger_error error;
	struct job_def *def;

	for (size_t i = 0; i < old->pair_count; i++) {
		pairs[i] = old->pairs[i];
		if (!strcmp(pairs[i].key, "at"))
			pairs[i].value = format_time(text, MIN(at, INT64_MAX));
	}
	if (job_def_new(&def, &draft, job->daemon->zones, &error)) {
		job_log(LOG_ERR, job, "it cannot be moved: %s", error.message);
		return;
	}
	job_move(job, def);
	job_def_unref(def);
}

static uint64_t stepped(uint64_t time, int64_t step)
{
	return step < 0 && time <= (uint64_t)-step ? 1 : time + step;
}

/* Once it has begun, a durable job's history ties it to the calendar. */
bool terms_move_with_steps(const struct job *job)
{
	return job->def && job->terms.relative &&
	       (job->terms.bound || job->now.state.accounted < job->def->at);
}

void terms_follow_step(struct job *job, void *step)
{
	struct job_state *state = &job->now.state;
	int64_t by = *(const int64_t *)step;

	if (!terms_move_with_steps(job))
		return;

	if (job->gap.end)
		job->gap.end = stepped(job->gap.end, by);
	state->origin = stepped(state->origin, by);
	state->accounted = stepped(state->accounted, by);

	/* A bound job loses its history, whose slots would bar the new ones. */
	job->keys_changed |= !job->terms.bound || by < 0;
	move_to(job, stepped(job->def->at, by));
}

static bool is_spent(const struct job *job)
{
	const struct job_def *def = job->def;

	if (!def || job->removing || !def->enabled || job->now.next ||
	    job->run_count)
		return false;
	if (def->when == JOB_WHEN_PLUGIN)
		return hosting_ended(job);
	return def->when != JOB_WHEN_REBOOT;
}

static void rest(struct job *job)
{
	struct job_state *state = &job->now.state;

	state->accounted = read_clock(CLOCK_REALTIME);
	state->origin = MIN(state->origin, state->accounted);
	job->gap = (struct gap){};
	job->terms.relative = true;
	job->keys_changed |= !job->terms.bound;
	move_to(job, state->accounted + job->terms.rest);
}

void terms_tend(struct job *job)
{
	if (!job->def)
		terms_set(job,
			  &(struct job_terms){ .bound = job->terms.bound });
	followers_tell(job, NEWS_STATUS, NULL);
	if (!is_spent(job))
		return;
	if (job->terms.rest)
		rest(job);
	else if (job->terms.bound)
		job_retire(job);
	else
		followers_tell(job, NEWS_ENDED, NULL);
}
