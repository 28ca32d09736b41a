// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The daemon's side of a job's plugins. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../base.h"
#include "../log.h"
#include "fail.h"
#include "host.h"
#include "link.h"

#define LOG_LINES_A_MINUTE 600

struct plugin_host {
	const struct plugin_host_events *events;
	void *data;
	struct job_def *def;
	struct link *link;
	char *statuses[ROLE_COUNT];

	unsigned int unanswered; /* of the start, and of WIRE_NEXT */
	uint64_t asked_after;
	bool stopping;
	bool passed; /* its trial */

	uint64_t log_minute;
	unsigned int log_lines;
};

static void await_answer(struct plugin_host *host)
{
	if (host->stopping)
		return;
	if (host->unanswered)
		link_kill_after(
			host->link, LINK_PATIENCE_SECONDS * SECOND,
			"it hung while starting, or while asked for its next time");
	else
		link_spare(host->link);
}

static void ask(struct plugin_host *host, struct wire_header question)
{
	link_send(host->link, question, NULL);
	if (!host->unanswered++)
		await_answer(host);
}

/* Whether that was the answer to the last question. */
static bool answered(struct plugin_host *host)
{
	if (!host->unanswered)
		return false;
	host->unanswered--;
	await_answer(host);
	return !host->unanswered;
}

static void on_next(struct plugin_host *host, uint64_t due)
{
	if (!answered(host) || host->stopping)
		return;
	if (due && (due <= host->asked_after || due > INT64_MAX))
		link_kill_after(
			host->link, 0,
			"its next time was not later than the one it was given, or was past 2262");
	else
		host->events->next(host->data, due);
}

static void on_done(struct plugin_host *host, int64_t run, const char *failure)
{
	char *output;

	if (*failure)
		link_note(host->link, failure);
	output = link_take_output(host->link);
	host->events->done(host->data, run, !*failure, output);
	free(output);
}

static void on_log(struct plugin_host *host, int64_t level, const char *text)
{
	uint64_t minute = read_clock(CLOCK_BOOTTIME) / (60 * SECOND);

	if (level < LOG_DEBUG)
		link_note(host->link, text);
	if (minute != host->log_minute)
		host->log_lines = 0;
	host->log_minute = minute;
	if (host->log_lines > LOG_LINES_A_MINUTE)
		return;
	if (host->log_lines++ == LOG_LINES_A_MINUTE)
		log_job(LOG_WARNING, host->def->owner, host->def->name,
			"its plugin logs too much; the rest of this minute's lines are dropped");
	else
		log_job((int)MIN(MAX(level, LOG_ERR), LOG_DEBUG),
			host->def->owner, host->def->name, "%s", text);
}

static void on_status(struct plugin_host *host, int64_t role, const char *text)
{
	struct ktrigger_error safe;

	kt_fail(&safe, 0, "%s", text);
	set_text(&host->statuses[role == ROLE_ACTION], safe.message);
}

static void pass_trial(struct plugin_host *host)
{
	host->passed = true;
	link_kill_after(host->link, 0, "its trial is over");
}

static void on_message(void *data, const struct wire_header *header,
		       const char *text)
{
	struct plugin_host *host = data;

	if (header->type == WIRE_STARTED && host->events->trial)
		pass_trial(host);
	else if (host->events->trial)
		return;
	else if (header->type == WIRE_STARTED)
		answered(host);
	else if (header->type == WIRE_NEXT && host->def->schedule_plugin)
		on_next(host, header->time);
	else if (header->type == WIRE_DONE && host->def->action_plugin)
		on_done(host, header->number, text);
	else if (header->type == WIRE_LOG)
		on_log(host, header->number, text);
	else if (header->type == WIRE_STATUS)
		on_status(host, header->number, text);
}

/* Say why, and what it last printed, which may be an assertion's message. */
static void on_ended(void *data, const char *why)
{
	struct plugin_host *host = data;
	char *output = link_take_output(host->link);
	size_t length = strlen(output);
	struct ktrigger_error safe;
	const char *last;

	if (length && output[length - 1] == '\n')
		output[length - 1] = '\0';
	last = strrchr(output, '\n');
	last = last ? last + 1 : output;
	kt_fail(&safe, 0, "%s%s%s", why, *last ? "; it last said: " : "", last);
	free(output);

	host->events->died(host->data, host->passed ? NULL : safe.message);
}

static void tell(struct plugin_host *host, enum wire_type type, enum role role,
		 const char *text)
{
	link_send(host->link,
		  (struct wire_header){ .type = type, .number = role }, text);
}

static void tell_parameter(struct plugin_host *host, enum role role,
			   const char *key, const char *value)
{
	char *setting;

	if (!key)
		return;
	setting = format_text("%s=%s", key, value);
	tell(host, WIRE_PARAMETER, role, setting);
	free(setting);
}

static void describe_job(struct plugin_host *host, char *const *paths)
{
	const struct job_def *def = host->def;
	char **variables = need(job_def_environment(def, NULL));
	const char *zone = job_def_get(def, "zone");
	enum wire_type purpose = host->events->trial ? WIRE_TRY : WIRE_START;
	size_t i;

	tell(host, WIRE_NAME, 0, def->name);
	if (zone)
		tell(host, WIRE_ZONE, 0, zone);
	for (i = 0; variables[i]; i++)
		tell(host, WIRE_VARIABLE, 0, variables[i]);
	free(variables);

	for (i = 0; i < ROLE_COUNT; i++)
		if (paths[i])
			tell(host, WIRE_PLUGIN, i, paths[i]);
	for (i = 0; i < def->pair_count; i++) {
		const struct job_pair *pair = &def->pairs[i];

		tell_parameter(host, ROLE_SCHEDULE,
			       job_schedule_parameter(pair), pair->value);
		tell_parameter(host, ROLE_ACTION, job_action_parameter(pair),
			       pair->value);
	}
	ask(host, (struct wire_header){ .type = purpose });
}

int plugin_host_start(struct plugin_host **result, sd_event *loop,
		      const struct job_def *def,
		      const struct plugin_builds *builds,
		      const struct plugin_host_events *events, void *data,
		      struct ktrigger_error *error)
{
	static const struct link_events link_events = { on_message, on_ended };
	struct plugin_host *host = need(calloc(1, sizeof(*host)));
	int err = link_open(&host->link, loop, def->owner ?: geteuid(),
			    def->user, builds->copies, &link_events, host,
			    error);

	if (err) {
		free(host);
		return err;
	}
	host->events = events;
	host->data = data;
	host->def = job_def_ref((struct job_def *)def);
	describe_job(host, builds->paths);
	*result = host;
	return 0;
}

void plugin_host_next(struct plugin_host *host, uint64_t after)
{
	host->asked_after = after;
	ask(host, (struct wire_header){ .type = WIRE_NEXT, .time = after });
}

void plugin_host_run(struct plugin_host *host, int64_t run, uint64_t due,
		     uint64_t missed)
{
	const struct wire_header request = {
		.type = WIRE_RUN,
		.number = run,
		.time = due,
		.missed = missed,
	};

	link_send(host->link, request, NULL);
}

const char *plugin_host_status(const struct plugin_host *host)
{
	const char *action = host->statuses[ROLE_ACTION];

	return (action ?: host->statuses[ROLE_SCHEDULE]) ?: "";
}

void plugin_host_stop(struct plugin_host *host, uint64_t grace)
{
	if (host->stopping)
		return;
	host->stopping = true;
	tell(host, WIRE_STOP, 0, NULL);
	link_kill_after(host->link, grace,
			"it did not stop when asked, and was killed");
}

void plugin_host_free(struct plugin_host *host)
{
	job_def_unref(host->def);
	free(host->statuses[ROLE_SCHEDULE]);
	free(host->statuses[ROLE_ACTION]);
	free(host);
}
