// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Keeping a plugin host for each job that has a plugin. A job has one at a time:
 * the old one finishes its runs and its stop hook before the new one starts.
 * A file's job keeps the builds that have started until a reload takes others.
 */
#include <stdlib.h>
#include <string.h>

#include "../jobs/account.h"
#include "../log.h"
#include "../plugin/host.h"
#include "../slots/ledger.h"
#include "hosting.h"

struct hosting {
	struct job *job;
	struct plugin_host *host; /* holds a reference to the job */
	struct plugin_builds *builds;

	TAILQ_ENTRY(hosting) link; /* while there is a host */
	bool outdated;
	bool stopping;

	bool asked; /* for the next slot */
	bool ended; /* there is none */
	unsigned int prepaid; /* questions that its owner has waited for */

	char *trouble; /* why the last host died */
	unsigned int deaths; /* since one last answered */
	sd_event_source *rest;
	bool over_rate; /* why it rests, if not for a death */
};

static bool has_plugin(const struct job_def *def)
{
	return def && (def->schedule_plugin || def->action_plugin);
}

/* The first run of a plugin that the host has, or has yet to get. */
static struct run *find_run(const struct job *job, bool handed_over)
{
	struct run *run;

	TAILQ_FOREACH(run, &job->runs, in_job)
		if (run->state == RUN_ACTIVE && !run->attempt &&
		    run->handed_over == handed_over)
			return run;
	return NULL;
}

static void end_run(struct run *run, enum outcome outcome, const char *detail)
{
	if (run->stop.why) {
		outcome = OUTCOME_INTERRUPTED;
	} else if (run->timed_out) {
		outcome = OUTCOME_TIMEOUT;
		detail = TIMEOUT_DETAIL;
	}
	run->timer = sd_event_source_disable_unref(run->timer);
	run->handed_over = run->timed_out = false;
	run->record.ended = read_clock(CLOCK_REALTIME);
	set_text(&run->record.detail, detail);
	run_attempt_ended(run, outcome);
}

static void stop_host(struct hosting *hosting)
{
	if (!hosting->stopping)
		plugin_host_stop(hosting->host,
				 hosting->job->daemon->options.grace);
	hosting->stopping = true;
}

static void on_next(void *data, uint64_t due)
{
	struct hosting *hosting = data;
	struct job *job = hosting->job;

	if (!hosting->asked)
		return;
	hosting->asked = false;
	hosting->ended = !due;
	hosting->deaths = 0;
	if (due)
		job->now.next = MAX(MIN(due, INT64_MAX),
				    job->now.state.accounted + EVERY_MIN);
	ledger_add_job(job);
}

static void on_done(void *data, int64_t id, bool ok, const char *output)
{
	struct hosting *hosting = data;
	struct run *run;

	TAILQ_FOREACH(run, &hosting->job->runs, in_job)
		if (run->handed_over && run->record.id == id)
			break;
	if (!run)
		return;
	run_keep_output(run, output, strlen(output));
	end_run(run, ok ? OUTCOME_OK : OUTCOME_FAILED,
		ok ? NULL : "the plugin reported a failure");
	ledger_add_job(hosting->job);
}

static int on_rested(sd_event_source *source, uint64_t time, void *data)
{
	struct hosting *hosting = data;
	struct job *job = hosting->job;

	hosting->rest = sd_event_source_unref(hosting->rest);
	if (!job->now.next)
		job->gap = (struct gap){
			.end = read_clock(CLOCK_REALTIME),
			.why = hosting->over_rate ?
				       "its owner's jobs had too many slots" :
				       "its plugin was down",
			.over_rate = hosting->over_rate,
		};
	ledger_add_job(job);
	return 0;
}

static void rest(struct hosting *hosting, uint64_t delay, bool over_rate)
{
	hosting->over_rate = over_rate;
	start_timer(hosting->job->daemon->loop, &hosting->rest, delay,
		    on_rested, hosting);
}

/* An action's host starts again with its next run, a schedule's after a rest. */
static void note_trouble(struct hosting *hosting, const char *why)
{
	struct job *job = hosting->job;

	if (job->def && job->def->file)
		log_error("%s:%u: job %s: %s", job->def->file, job->def->line,
			  job->name, why);
	else
		job_log(LOG_ERR, job, "%s", why);
	set_text(&hosting->trouble, why);
	hosting->deaths++;
	if (job->def && job->def->schedule_plugin)
		rest(hosting, rest_after(hosting->deaths), false);
}

static void on_died(void *data, const char *why)
{
	struct hosting *hosting = data;
	struct job *job = hosting->job;
	struct run *run;

	if (!hosting->stopping)
		note_trouble(hosting, why);
	hosting->stopping = true;
	while ((run = find_run(job, true)))
		end_run(run, OUTCOME_FAILED, why);

	TAILQ_REMOVE(&job->daemon->hosts, hosting, link);
	plugin_host_free(hosting->host);
	hosting->host = NULL;
	hosting->stopping = hosting->outdated = hosting->asked = false;
	ledger_add_job(job);
	job_unref(job);
}

static void drop_builds(struct hosting *hosting)
{
	plugin_builds_free(hosting->builds);
	hosting->builds = NULL;
}

static void start_host(struct hosting *hosting)
{
	static const struct plugin_host_events events = {
		.next = on_next,
		.done = on_done,
		.died = on_died,
	};
	struct job *job = hosting->job;
	struct daemon *daemon = job->daemon;
	struct ktrigger_error error;

	hosting->rest = sd_event_source_disable_unref(hosting->rest);
	if (!plugin_builds_proven(hosting->builds)) {
		drop_builds(hosting);
		hosting->builds = plugin_builds_find(job->def,
						     daemon->options.plugins,
						     &error);
	}
	if (hosting->builds)
		plugin_host_start(&hosting->host, daemon->loop, job->def,
				  hosting->builds, &events, hosting, &error);

	/* No reload comes to a job that was added. */
	if (!job->def->file)
		drop_builds(hosting);
	if (!hosting->host) {
		note_trouble(hosting, error.message);
		return;
	}
	set_text(&hosting->trouble, NULL);
	TAILQ_INSERT_TAIL(&daemon->hosts, hosting, link);
	job_ref(job);
}

static int on_timeout(sd_event_source *source, uint64_t time, void *data)
{
	struct run *run = data;

	run->timed_out = true;
	stop_host(run->job->hosting);
	return 0;
}

static void hand_over(struct hosting *hosting, struct run *run)
{
	struct job *job = hosting->job;

	if (!job->def || !job->def->action_plugin) {
		end_run(run, OUTCOME_INTERRUPTED,
			"the job changed before this run could start");
		return;
	}
	if (!hosting->host) {
		end_run(run, OUTCOME_FAILED, hosting->trouble);
		return;
	}
	run->handed_over = true;
	run->record.started = run->record.started ?: read_clock(CLOCK_REALTIME);
	plugin_host_run(hosting->host, run->record.id, run->record.due,
			run->missed);
	if (job->def->timeout)
		start_timer(job->daemon->loop, &run->timer, job->def->timeout,
			    on_timeout, run);
	ledger_add_run(run);
}

/* Each question leads to one record, so it is questions that are rationed. */
static bool may_ask(struct hosting *hosting)
{
	const struct job *job = hosting->job;

	if (hosting->rest)
		return false;
	if (hosting->prepaid) {
		hosting->prepaid--;
		return true;
	}
	if (!account_spend_slot(job->account, job->def))
		return true;

	/* One will find what was missed in the wait, and one a slot to run. */
	hosting->prepaid = 2;
	rest(hosting, account_spend_slot(job->account, job->def), true);
	return false;
}

static void give_work(struct hosting *hosting)
{
	struct job *job = hosting->job;
	struct run *run;

	while ((run = find_run(job, false)))
		hand_over(hosting, run);
	if (hosting->host && job->def->schedule_plugin && job->def->enabled &&
	    !job->now.next && !hosting->asked && !hosting->ended &&
	    may_ask(hosting)) {
		hosting->asked = true;
		plugin_host_next(hosting->host, job->now.state.accounted);
	}
}

void hosting_tend(struct job *job)
{
	struct hosting *hosting = job->hosting;
	const struct job_def *def = job->def;

	if (!hosting || hosting->stopping || job->daemon->stopping)
		return;
	if (hosting->host && hosting->outdated) {
		if (!find_run(job, true))
			stop_host(hosting);
		return;
	}
	if (!hosting->host && has_plugin(def) &&
	    (find_run(job, false) ||
	     (def->enabled && !hosting->rest &&
	      (def->schedule_plugin || !hosting->trouble))))
		start_host(hosting);
	give_work(hosting);
}

static bool has_new_builds(const struct job *job)
{
	return plugin_builds_outdated(job->hosting->builds, job->def,
				      job->daemon->options.plugins);
}

void hosting_redefined(struct job *job, bool changed)
{
	struct hosting *hosting = job->hosting;

	if (!hosting && !has_plugin(job->def))
		return;
	if (!hosting) {
		hosting = job->hosting = need(calloc(1, sizeof(*hosting)));
		hosting->job = job;
	}
	if (changed || has_new_builds(job)) {
		drop_builds(hosting);
		hosting->outdated = hosting->host;
		if (hosting->outdated)
			job_reschedule(job);
	}
	hosting->rest = sd_event_source_disable_unref(hosting->rest);
	hosting->deaths = 0;
	set_text(&hosting->trouble, NULL);
	ledger_add_job(job);
}

bool hosting_would_load(const struct job *job, const struct job_def *def)
{
	const struct hosting *hosting = job ? job->hosting : NULL;

	if (!has_plugin(def) || !def->enabled)
		return false;
	return !hosting || !hosting->host || hosting->outdated || !job->def ||
	       !job_def_equal(job->def, def) || has_new_builds(job);
}

void hosting_rescheduled(struct job *job)
{
	if (job->hosting)
		job->hosting->asked = job->hosting->ended = false;
}

void hosting_stop_run(struct run *run)
{
	stop_host(run->job->hosting);
}

bool hosting_stop(struct daemon *daemon, bool all)
{
	struct hosting *hosting;

	TAILQ_FOREACH(hosting, &daemon->hosts, link) {
		stop_host(hosting);
		if (!all)
			break;
	}
	return !TAILQ_EMPTY(&daemon->hosts);
}

const char *hosting_status(const struct job *job)
{
	const struct hosting *hosting = job->hosting;

	if (!hosting)
		return NULL;
	return hosting->host ? plugin_host_status(hosting->host) :
			       hosting->trouble;
}

bool hosting_ended(const struct job *job)
{
	return job->hosting && job->hosting->ended;
}

void hosting_free(struct job *job)
{
	if (!job->hosting)
		return;
	sd_event_source_disable_unref(job->hosting->rest);
	drop_builds(job->hosting);
	free(job->hosting->trouble);
	free(job->hosting);
}
