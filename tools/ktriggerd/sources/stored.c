// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Jobs that were added over the socket, and whose keys the store keeps. */
#include <errno.h>
#include <stdlib.h>

#include "../log.h"
#include "../slots/clock.h"
#include "../slots/ledger.h"
#include "fail.h"
#include "sources.h"
#include "terms.h"

int def_from_json(struct job_def **def, struct daemon *daemon, uid_t owner,
		  const char *name, json_t *keys, struct ktrigger_error *error)
{
	struct job_pair pairs[JOB_KEYS_MAX];
	struct job_draft draft = { .name = name,
				   .owner = owner,
				   .pairs = pairs };
	const char *key;
	json_t *value;
	int err;

	if (!json_is_object(keys) || json_object_size(keys) > JOB_KEYS_MAX)
		return kt_fail(error, -EINVAL,
			       "\"keys\" must be an object of up to %d strings",
			       JOB_KEYS_MAX);
	json_object_foreach(keys, key, value) {
		if (!json_is_string(value))
			return kt_fail(error, -EINVAL,
				       "the value of %s must be a string", key);
		pairs[draft.pair_count++] =
			(struct job_pair){ key, json_string_value(value) };
	}

	err = job_def_new(def, &draft, daemon->zones, error);
	if (err)
		return err;
	err = job_acceptable(daemon, *def, error);
	if (err)
		job_def_unref(*def);
	return err;
}

static char *dump_definition(const struct job *job)
{
	const struct job_def *def = job->def;
	json_t *keys = need(json_object()), *whole;
	char *text;

	for (size_t i = 0; i < def->pair_count; i++)
		need_success(
			json_object_set_new(keys, def->pairs[i].key,
					    json_string(def->pairs[i].value)));
	whole = need(json_pack("{so sb sI}", "keys", keys, "relative",
			       job->terms.relative, "rest_ns",
			       (json_int_t)job->terms.rest));
	text = need(json_dumps(whole, JSON_COMPACT));
	json_decref(whole);
	return text;
}

void stored_job_write(struct job *job)
{
	struct store *store = job->daemon->store;
	bool kept = job->def && !job->removing && !job->terms.bound;
	char *text = kept ? dump_definition(job) : NULL;

	store_define_job(store, job->now.state.id, text);
	if (!kept)
		store_erase_history(store, &job->now.state);
	free(text);
}

static int commit_keys(struct job *job, struct ktrigger_error *error)
{
	bool changed = job->keys_changed;
	int err;

	job->keys_changed = true;
	ledger_add_job(job);
	err = ledger_commit(job->daemon, error);
	if (err)
		job->keys_changed = changed;
	return err;
}

static int check_room(const struct job *job, const struct job_def *def,
		      const struct job_terms *terms,
		      struct ktrigger_error *error)
{
	const struct ktrigger_error *failure = &job->daemon->ledger.failure;

	if (job->def && job->def->file)
		return kt_fail(error, -EEXIST,
			       "job %s is already defined in %s", job->name,
			       job->def->file);
	if (job->def || (job->broken && terms->bound))
		return kt_fail(error, -EEXIST,
			       "job %s exists already; remove it first",
			       job->name);
	if (failure->code && terms->bound)
		return kt_fail(error, failure->code,
			       "no job can start until ktriggerd can write %s",
			       failure->message);
	return terms_check(job, def, terms, error);
}

int stored_job_define(struct job **result, struct daemon *daemon,
		      struct job_def *def, const struct job_terms *terms,
		      struct ktrigger_error *error)
{
	struct job *job = job_get(daemon, def->owner, def->name);
	int err = check_room(job, def, terms, error);

	if (!err) {
		job->now.state.schedule = 0;
		job->now.state.paused = false;
		terms_set(job, terms);
		job_define(job, def);
		clock_arm(job);
	}
	if (!err && job->now.next && !job->armed) {
		err = kt_fail(
			error, -ENOSPC,
			"ktriggerd cannot set another trigger; its log says why");
		job_retire(job);
	}
	if (err)
		job_unref(job);
	else
		*result = job;
	return err;
}

int stored_job_commit(struct job *job, struct ktrigger_error *error)
{
	int err = commit_keys(job, error);

	if (err)
		job_retire(job);
	return err;
}

int stored_job_remove(struct job *job, struct ktrigger_error *error)
{
	struct job_def *def = job->def;
	int err = 0;

	if (def && def->file)
		return kt_fail(
			error, -EPERM,
			"job %s comes from %s; take it out there and reload, or pause it",
			job->name, def->file);

	/* It is hidden from the commit, and retired only once that has worked. */
	job_ref(job);
	job->removing = true;
	if (!job->terms.bound)
		err = commit_keys(job, error);
	job->removing = false;
	if (!err)
		job_retire(job);
	job_unref(job);
	return err;
}

static void load(void *data, uid_t owner, const char *name, const char *text)
{
	struct daemon *daemon = data;
	struct job *job = job_get(daemon, owner, name);
	json_t *whole = text ? json_loads(text, 0, NULL) : NULL;
	json_t *keys = json_object_get(whole, "keys");
	struct job_def *def = NULL;
	struct ktrigger_error error;

	if (text && def_from_json(&def, daemon, owner, name, keys, &error)) {
		job_log(LOG_ERR, job,
			"it will not run; remove it, or add it anew: %s",
			error.message);
		job->broken = true;
	} else if (text) {
		struct job_terms terms = {
			.relative = json_is_true(
				json_object_get(whole, "relative")),
			.rest = json_integer_value(
				json_object_get(whole, "rest_ns")),
		};

		terms_set(job, &terms);
		job_define(job, def);
		job_def_unref(def);
	}
	json_decref(whole);
	job_unref(job);
}

void stored_jobs_load(struct daemon *daemon)
{
	store_each_job(daemon->store, load, daemon);
	store_check_or_die(daemon->store);
}
