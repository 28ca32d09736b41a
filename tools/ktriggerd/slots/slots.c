// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Which slots are due, and what becomes of each: overlap and catch-up. */
#include "../jobs/account.h"
#include "../log.h"
#include "../runs/run.h"
#include "slots.h"

/* The most slots of one job that run late, one after another. */
#define CATCHUP_MAX 100
#define JOB_RUNS_MAX 1000

/* Debian's cron makes up for every slot of a short jump, and one of a longer. */
#define CRON_SHORT_JUMP (5 * 60 * SECOND)
#define CRON_LONG_JUMP (3 * 3600 * SECOND)

/* The slots of one job that are recorded together. */
struct batch {
	struct job *job;
	uint64_t missed; /* since the last that was let run */
	bool busy; /* an earlier run is not over */
	bool queued; /* and another waits for it */
	unsigned int admitted;
};

/* Returns false if the slot had a record already. */
static bool add_record(struct run *run)
{
	struct job *job = run->job;

	if (job->def->cluster && !run->record.manual) {
		run->record.recheck = RECHECK_NOW;
		if (run->record.outcome == OUTCOME_RUNNING)
			set_text(&run->record.detail,
				 "waiting for the cluster's database");
	}
	if (!store_add_record(job->daemon->store, job->now.state.id,
			      &run->record)) {
		run_free(run);
		return false;
	}
	job->now.state.records++;
	TAILQ_INSERT_TAIL(&job->daemon->ledger.fresh, run, in_ledger);
	return true;
}

static struct batch batch_of(struct job *job)
{
	const struct run *newest = TAILQ_LAST(&job->runs, run_list);

	return (struct batch){
		.job = job,
		.busy = newest,
		.queued = newest && newest->state == RUN_WAITING,
	};
}

/* Why the job may have no more runs, or NULL. */
static const char *judge_limits(const struct batch *batch)
{
	const struct job *job = batch->job;

	if (job->run_count + batch->admitted >= JOB_RUNS_MAX)
		return "too many runs of this job were going";
	if (job->account->limited &&
	    job->account->runs + batch->admitted >= USER_RUNS_MAX)
		return "too many of its owner's runs were going";
	return NULL;
}

static const char *judge_overlap(const struct batch *batch, struct run *run)
{
	enum job_overlap policy = batch->job->def->overlap;

	run->replaces = batch->busy && policy == JOB_OVERLAP_REPLACE;
	if (batch->busy && policy == JOB_OVERLAP_SKIP)
		return "the last run was still going";
	if (batch->queued && policy == JOB_OVERLAP_QUEUE)
		return "the last run was still going, and another was waiting";
	return NULL;
}

const char *slots_judge_overlap(struct run *run)
{
	struct batch batch = batch_of(run->job);

	return judge_overlap(&batch, run);
}

static struct run *record_slot(struct batch *batch, uint64_t due, bool manual)
{
	struct job *job = batch->job;
	struct run *run = run_new(job, due);
	const char *why = judge_limits(batch);

	run->record.manual = manual;
	run->missed = batch->missed;
	run->jittered = job->def->cluster && !manual && job->jitter &&
			due + job->jitter > read_clock(CLOCK_REALTIME);
	if (!why && !run->jittered)
		why = judge_overlap(batch, run);
	if (job->now.state.paused && !manual) {
		run->record.outcome = OUTCOME_PAUSED;
	} else if (why) {
		run->record.outcome = OUTCOME_OVERLAP;
		set_text(&run->record.detail, why);
	}
	if (!add_record(run)) {
		job_log(LOG_DEBUG, job,
			"a slot that came again is passed over");
		return NULL;
	}
	if (run->record.outcome == OUTCOME_RUNNING) {
		batch->missed = 0;
		batch->queued = batch->busy;
		batch->admitted++;
	}
	return run;
}

static void record_missed(struct batch *batch, uint64_t first, uint64_t last,
			  const char *why)
{
	struct job *job = batch->job;
	struct store *store = job->daemon->store;
	struct run *run;

	/* After a step back, the time up to some later slot is on record. */
	if (job->gap.stepped ||
	    store_has_slot(store, job->now.state.id, first)) {
		uint64_t known = store_last_slot(store, job->now.state.id,
						 last);

		if (known == last)
			return;
		if (known >= first)
			first = slot_after(job, known);
	}

	run = run_new(job, first);
	run->record.outcome = OUTCOME_MISSED;
	run->record.last = last;
	set_text(&run->record.detail, why);
	slots_count(job, &run->record);

	/* Leave ids free before it, for the slots that other nodes ran. */
	if (job->def->cluster)
		run->record.id = store_last_id(store) + 1 +
				 slot_places(job, first, last);
	batch->missed += run->record.count;
	add_record(run);
}

/*
 * Account for the slots up to @end. The last @most of them that are not before
 * @oldest get their chance to run, and the others are missed because of @why.
 */
static void record_stretch(struct batch *batch, uint64_t end, unsigned int most,
			   uint64_t oldest, const char *why)
{
	struct job *job = batch->job;
	uint64_t first = job->now.next, last = slot_before(job, first, end + 1);
	uint64_t slots[CATCHUP_MAX], slot = last;
	unsigned int count = 0;

	while (slot && slot >= oldest && count < most) {
		slots[count++] = slot;
		slot = slot > first ? slot_before(job, first, slot) : 0;
	}
	if (slot)
		record_missed(batch, first, slot, why);
	while (count)
		record_slot(batch, slots[--count], false);

	job->now.state.accounted = job->def->when == JOB_WHEN_PLUGIN && slot ?
					   end :
					   last;
	job->now.next = slot_after(job, last);
}

unsigned int catchup_limit(const struct job_def *def)
{
	return def->catchup == JOB_CATCHUP_ALL ?
		       CATCHUP_MAX :
		       def->catchup == JOB_CATCHUP_ONCE;
}

static unsigned int slots_to_catch_up(const struct job *job)
{
	uint64_t jump = job->def->crontab ? job->gap.jump : 0;

	if (job->now.state.paused || job->gap.over_rate)
		return 0;
	if (jump && jump <= CRON_SHORT_JUMP)
		return CATCHUP_MAX;
	return catchup_limit(job->def) ?: jump && jump < CRON_LONG_JUMP;
}

/*
 * A plugin tells one slot at a time, and not which is the gap's last. So it is
 * the first that are made up for, each in a batch of its own.
 */
static void record_plugin_gap(struct batch *batch, uint64_t end,
			      uint64_t oldest)
{
	struct job *job = batch->job;
	unsigned int most = job->gap.made_up < slots_to_catch_up(job);

	if (most && job->now.next < oldest) {
		end = MIN(end, oldest - 1);
	} else if (most && job->gap.made_up++) {
		/* It waits for the one before, as it would in one batch. */
		batch->busy = batch->queued = false;
	}
	record_stretch(batch, end, most, oldest, job->gap.why);
}

static void record_gap(struct batch *batch, uint64_t now)
{
	const struct job *job = batch->job;
	uint64_t over = MIN(job->gap.end, now), end = over - slot_delay(job);
	uint64_t within = job->def->catchup_within;

	/* Not from @now, which a slow plugin's answers would never keep up with. */
	uint64_t oldest = within && within < over ? over - within : 0;

	/* Only a slot at a past time that was given can predate the job. */
	if (job->def->when == JOB_WHEN_AT)
		oldest = MAX(oldest, job->now.state.origin);
	if (job->def->when == JOB_WHEN_PLUGIN)
		record_plugin_gap(batch, end, oldest);
	else
		record_stretch(batch, end, slots_to_catch_up(job), oldest,
			       job->gap.why);
}

static bool slot_due_by(const struct job *job, uint64_t time)
{
	return job->now.next && job->now.next + slot_delay(job) <= time;
}

static bool boot_due(const struct job *job)
{
	return job->def->when == JOB_WHEN_REBOOT && job->def->enabled &&
	       job->now.state.boot != job->daemon->boot;
}

bool slots_due(const struct job *job, uint64_t now)
{
	return job->def && !job->removing && !job->daemon->stopping &&
	       (job->asked || boot_due(job) || slot_due_by(job, now));
}

void slots_record(struct job *job, uint64_t now)
{
	struct batch batch = batch_of(job);

	if (boot_due(job)) {
		job->now.state.boot = job->daemon->boot;
		record_slot(&batch, now, false);
	}
	if (slot_due_by(job, MIN(job->gap.end, now)))
		record_gap(&batch, now);
	if (slot_due_by(job, now))
		record_stretch(&batch, now - slot_delay(job), CATCHUP_MAX, 0,
			       "ktriggerd fell too far behind");

	if (job->asked) {
		const struct run *run;

		batch.busy |= batch.admitted > 0;
		run = record_slot(&batch, now, true);
		if (run)
			*job->asked = (struct request_to_run){
				run->record.id, run->record.outcome
			};
	}
}
