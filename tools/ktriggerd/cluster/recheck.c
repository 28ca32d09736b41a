// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Learning who ran the slots that this node has no verdict on: it was down, or
 * paused, or cut off. Another node may claim one late, so a slot that none has
 * claimed is looked up again each time its age has doubled, for a day.
 */
#include <stdlib.h>

#include "../slots/ledger.h"
#include "../slots/slots.h"
#include "internal.h"

#define RECHECK_AGE_MAX (24 * 3600 * SECOND)

/* Slots asked about at a time, so that a claim never waits long behind them. */
#define RECHECK_BATCH 1000

/* A record that is being asked about. It has its detail, but no output. */
struct recheck {
	struct job *job;
	struct record record;
};

/* A claim, as ktrigger_find() gives it. */
struct found {
	json_int_t due, node;
	const char *name;
};

static struct recheck *rechecks_of(struct cluster *cluster, size_t *count)
{
	*count = buffer_length(&cluster->rechecks) / sizeof(struct recheck);
	return (struct recheck *)cluster->rechecks.bytes;
}

void rechecks_drop(struct cluster *cluster)
{
	size_t count;
	struct recheck *all = rechecks_of(cluster, &count);

	for (size_t i = 0; i < count; i++) {
		job_unref(all[i].job);
		free(all[i].record.detail);
		free(all[i].record.node);
	}
	buffer_consume(&cluster->rechecks, buffer_length(&cluster->rechecks));
	cluster->recheck_slots = 0;
}

static void gather(void *data, uid_t owner, const char *name,
		   const struct record *record)
{
	struct cluster *cluster = data;
	struct recheck recheck = { .record = *record };

	if (cluster->recheck_slots >= RECHECK_BATCH)
		return;
	cluster->recheck_slots += record->count ?: 1;
	recheck.job = job_get(cluster->daemon, owner, name);
	recheck.record.detail = recheck.record.node = recheck.record.output =
		NULL;
	set_text(&recheck.record.detail, record->detail);
	buffer_append(&cluster->rechecks, &recheck, sizeof(recheck));
}

static void rest(struct cluster *cluster, uint64_t now)
{
	struct store *store = cluster->daemon->store;
	uint64_t next = store_next_recheck(store);

	store_check_and_log(store);
	if (next)
		errand_want_within(cluster, ERRAND_RECHECK,
				   MAX(next, now + SECOND) - now);
}

static json_t *prepare_rechecks(struct cluster *cluster)
{
	uint64_t now = read_clock(CLOCK_REALTIME);
	const struct recheck *all;
	json_t *asked;
	size_t count;

	rechecks_drop(cluster);
	if (!cluster->daemon->ledger.failure.code)
		store_each_recheck(cluster->daemon->store, now, RECHECK_BATCH,
				   gather, cluster);
	rest(cluster, now);
	all = rechecks_of(cluster, &count);
	if (!count)
		return NULL;

	asked = need(json_array());
	for (size_t i = 0; i < count; i++) {
		const struct record *record = &all[i].record;

		need_success(json_array_append_new(
			asked,
			json_pack("{so? sI sI}", "job", job_key(all[i].job),
				  "first", (json_int_t)record->due, "last",
				  (json_int_t)(record->last ?: record->due))));
	}
	return asked;
}

static bool read_found(json_t *claim, struct found *found)
{
	return claim && !json_unpack(claim, "[IIs]", &found->due, &found->node,
				     &found->name);
}

static uint64_t next_recheck(uint64_t slot)
{
	uint64_t now = read_clock(CLOCK_REALTIME);
	uint64_t age = MAX(now, slot) - MIN(now, slot);

	return age < RECHECK_AGE_MAX ? now + MAX(age, SECOND) : 0;
}

static void settle_slot(const struct cluster *cluster, struct record *record,
			const struct found *found)
{
	if (found->node != cluster->node && !record->attempts) {
		record_elsewhere(record, found->name);
		record->last = record->count = 0;
		return;
	}
	set_text(&record->node, found->name);
	if (record->outcome == OUTCOME_UNCLAIMED) {
		record->outcome = OUTCOME_INTERRUPTED;
		set_text(
			&record->detail,
			"it was claimed, but the answer was lost, and it never started");
	}
}

static void add_part(const struct recheck *stretch, struct record *part)
{
	struct job *job = stretch->job;

	part->id = stretch->record.id - slot_places(job,
						    part->last ?: part->due,
						    stretch->record.last);
	job->now.state.records += store_add_record(job->daemon->store,
						   job->now.state.id, part);
}

static void add_missed(const struct recheck *stretch, uint64_t first,
		       uint64_t last, bool unasked)
{
	struct record part = { .outcome = OUTCOME_MISSED,
			       .due = first,
			       .last = last,
			       .detail = stretch->record.detail,
			       .recheck = unasked ? RECHECK_NOW :
						    next_recheck(last) };

	slots_count(stretch->job, &part);
	add_part(stretch, &part);
}

static void add_elsewhere(const struct recheck *stretch,
			  const struct found *found)
{
	struct record part = { .due = found->due };

	record_elsewhere(&part, found->name);
	add_part(stretch, &part);
	free(part.detail);
	free(part.node);
}

/* Replace a stretch by the slots that were claimed, and the stretches between. */
static void split(const struct recheck *stretch, json_t *claims)
{
	uint64_t first = stretch->record.due, last = stretch->record.last;
	bool cut_short = json_array_size(claims) >= FOUND_MAX;
	struct job *job = stretch->job;
	struct found found;
	json_t *claim;
	size_t i;

	if (!store_drop_record(job->daemon->store, &job->now.state,
			       stretch->record.id))
		return;
	json_array_foreach(claims, i, claim) {
		/* A node that disagrees about the schedule has other slots. */
		if (!read_found(claim, &found) ||
		    slot_after(job, found.due - 1) != (uint64_t)found.due)
			continue;
		if (first < (uint64_t)found.due)
			add_missed(stretch, first,
				   slot_before(job, first, found.due),
				   cut_short);
		cut_short = false;
		add_elsewhere(stretch, &found);
		first = slot_after(job, found.due);
	}
	if (first && first <= last)
		add_missed(stretch, first, last, false);
	ledger_add_job(job);
}

/* Whether the job still has the schedule that @stretch came of. */
static bool can_split(const struct job *job, const struct record *stretch)
{
	return job->def && job->def->when != JOB_WHEN_PLUGIN &&
	       job->now.state.origin <= stretch->last;
}

static void settle(struct cluster *cluster, struct recheck *recheck,
		   json_t *claims)
{
	struct record *record = &recheck->record;
	struct found found;
	bool any = read_found(json_array_get(claims, 0), &found);
	bool single = record->last <= record->due;

	if (any && !single && can_split(recheck->job, record)) {
		split(recheck, claims);
		return;
	}
	record->recheck = any ? 0 : next_recheck(record->last ?: record->due);
	if (any && single)
		settle_slot(cluster, record, &found);
	store_revise_record(cluster->daemon->store, record);
}

static void take_rechecks(struct cluster *cluster, json_t *answer)
{
	struct store *store = cluster->daemon->store;
	size_t count;
	struct recheck *all = rechecks_of(cluster, &count);

	store_begin(store, false);
	for (size_t i = 0; i < count; i++)
		settle(cluster, &all[i], json_array_get(answer, i));

	/* What could not be written is asked again, as prepare_rechecks() set. */
	if (!store_commit(store, NULL))
		errand_want(cluster, ERRAND_RECHECK);
	store_tidy(store);
	rechecks_drop(cluster);
}

const struct errand recheck_errand = { "SELECT ktrigger_find($1)",
				       prepare_rechecks, take_rechecks };
