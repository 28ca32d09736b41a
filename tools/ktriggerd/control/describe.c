// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Jobs and records as JSON. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "../cluster/cluster.h"
#include "../runs/hosting.h"
#include "connection.h"

#define RECENT_OUTCOMES 10
#define UTF8_MAX 4

/* The length of the character at @bytes, or zero if JSON cannot hold it. */
static size_t character_length(const char *bytes, size_t left)
{
	if ((signed char)*bytes >= 0)
		return *bytes != '\0';
	for (size_t length = 2; length <= MIN(left, UTF8_MAX); length++) {
		json_t *character = json_stringn(bytes, length);

		if (character) {
			json_decref(character);
			return length;
		}
	}
	return 0;
}

static json_t *describe_bytes(const char *bytes, size_t length)
{
	json_t *string;
	char *copy;

	if (!bytes)
		return NULL;
	copy = memcpy(need(malloc(length + 1)), bytes, length);
	for (size_t at = 0; at < length;) {
		size_t step = character_length(copy + at, length - at);

		if (!step)
			copy[at++] = '?';
		at += step;
	}
	string = json_stringn_nocheck(copy, length);
	free(copy);
	return string;
}

json_t *describe_text(const char *text)
{
	return describe_bytes(text, text ? strlen(text) : 0);
}

static json_t *describe_and_free(char *text)
{
	json_t *string = describe_text(need(text));

	free(text);
	return string;
}

json_t *describe_time(uint64_t time)
{
	char text[KTRIGGER_TIME_SIZE];

	return time ? json_string(format_time(text, time)) : NULL;
}

/* A member with no value is left out. */
static void set(json_t *object, const char *key, json_t *value)
{
	if (value)
		json_object_set_new_nocheck(object, key, value);
}

static json_t *describe_recent(const struct job *job)
{
	struct store *store = job->daemon->store;
	enum outcome outcomes[RECENT_OUTCOMES];
	unsigned int count = store_recent(store, job->now.state.id, outcomes,
					  RECENT_OUTCOMES);
	json_t *array = json_array();

	store_check_and_log(store);
	while (count--)
		json_array_append_new(array, json_string(outcome_name(
						     outcomes[count])));
	return array;
}

static const char *job_condition(const struct job *job)
{
	if (!job->def)
		return "invalid";
	if (!job->def->enabled)
		return "disabled";
	if (job->now.state.paused)
		return "paused";
	if (job->run_count)
		return "running";
	return job->def->when == JOB_WHEN_AT && !job->now.next ? "done" :
								 "waiting";
}

static char *schedule_text(const struct job *job)
{
	char rest[KTRIGGER_TIME_SIZE];

	if (!job->terms.rest && !job->terms.relative)
		return job_def_schedule_text(job->def);
	if (job->def->every)
		return format_text("every %s", job_def_get(job->def, "every"));
	if (!job->terms.rest)
		return strdup("once");
	ktrigger_duration_format(rest, job->terms.rest);
	return format_text("%s after each run", rest);
}

static json_t *describe_standing(const struct job *job)
{
	char *trouble = cluster_status(job);

	return trouble ? describe_and_free(trouble) :
			 describe_text(hosting_status(job));
}

json_t *describe_job(const struct job *job)
{
	const struct job_def *def = job->def;
	json_t *object = need(json_object());

	set(object, "name", describe_text(job->name));
	set(object, "owner", json_integer(job->owner));
	set(object, "state", json_string(job_condition(job)));
	set(object, "paused", json_boolean(job->now.state.paused));
	set(object, "running", json_integer(job->run_count));
	set(object, "next", describe_time(job->now.next) ?: json_null());
	set(object, "recent", describe_recent(job));
	if (!def) {
		if (job_exists(job))
			set(object, "status", json_string(job_fault(job)));
		return object;
	}

	set(object, "since", describe_time(job->now.state.origin));
	set(object, "schedule", describe_and_free(schedule_text(job)));
	set(object, "zone", describe_text(job_def_get(def, "zone")));
	set(object, "bound", json_boolean(job->terms.bound));
	if (def->action_plugin)
		set(object, "plugin", describe_text(def->action_plugin));
	else
		set(object, "command",
		    describe_and_free(job_def_command_text(def)));
	set(object, "user", describe_text(def->user));
	set(object, "status", describe_standing(job));
	set(object, "disagree", json_incref(cluster_dissenters(job)));
	if (def->cluster)
		set(object, "cluster", json_true());
	if (job->jitter)
		set(object, "jitter_ns", json_integer(job->jitter));
	if (def->file) {
		set(object, "file", describe_text(def->file));
		set(object, "line", json_integer(def->line));
	}
	return object;
}

json_t *describe_record(const struct record *record)
{
	json_t *object = need(json_object());

	set(object, "due", describe_time(record->due));
	set(object, "outcome", json_string(outcome_name(record->outcome)));
	set(object, "detail", describe_text(record->detail));
	set(object, "run", json_integer(record->id));
	set(object, "node", describe_text(record->node));
	if (record->manual)
		set(object, "manual", json_true());
	if (record->count) {
		set(object, "missed", json_integer(record->count));
		set(object, "at_least", json_boolean(record->at_least));
		set(object, "last", describe_time(record->last));
	}
	set(object, "started", describe_time(record->started));
	set(object, "ended", describe_time(record->ended));
	if (record->attempts)
		set(object, "attempts", json_integer(record->attempts));
	if (record->status >= 0 && WIFEXITED(record->status))
		set(object, "exit_status",
		    json_integer(WEXITSTATUS(record->status)));
	else if (record->status >= 0)
		set(object, "signal", json_integer(WTERMSIG(record->status)));
	set(object, "output",
	    describe_bytes(record->output, record->output_length));
	return object;
}
