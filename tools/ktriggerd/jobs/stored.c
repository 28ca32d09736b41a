// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Jobs that were added over the socket, and whose keys the store keeps. */
#include <errno.h>
#include <stdlib.h>

#include "../log.h"
#include "account.h"
#include "fail.h"
#include "sources.h"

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
	err = job_acceptable(*def, error);
	if (err)
		job_def_unref(*def);
	return err;
}

static char *dump_keys(const struct job_def *def)
{
	json_t *keys = need(json_object());
	char *text;

	for (size_t i = 0; i < def->pair_count; i++)
		need_success(
			json_object_set_new(keys, def->pairs[i].key,
					    json_string(def->pairs[i].value)));
	text = need(json_dumps(keys, JSON_COMPACT));
	json_decref(keys);
	return text;
}

void stored_job_write(struct job *job)
{
	struct store *store = job->daemon->store;
	char *keys = job->removing ? NULL : dump_keys(job->def);

	store_define_job(store, job->now.state.id, keys);
	if (!keys)
		store_erase_history(store, &job->now.state);
	free(keys);
}

static int commit_keys(struct job *job, struct ktrigger_error *error)
{
	int err;

	job->keys_changed = true;
	ledger_add_job(job);
	err = ledger_commit(job->daemon, error);
	job->keys_changed = false;
	return err;
}

int stored_job_add(struct daemon *daemon, struct job_def *def,
		   struct ktrigger_error *error)
{
	struct job *job = job_get(daemon, def->owner, def->name);
	int err;

	if (job->def && job->def->file)
		err = kt_fail(error, -EEXIST, "job %s is already defined in %s",
			      job->name, job->def->file);
	else if (job->def)
		err = kt_fail(error, -EEXIST,
			      "job %s exists already; remove it first",
			      job->name);
	else
		err = account_check(job->account, def, error);

	if (!err) {
		job->now.state.schedule = 0;
		job->now.state.paused = false;
		job_define(job, def);
		err = commit_keys(job, error);
		if (err)
			job_retire(job);
	}
	job_unref(job);
	return err;
}

int stored_job_remove(struct job *job, struct ktrigger_error *error)
{
	struct job_def *def = job->def;
	int err;

	if (def && def->file)
		return kt_fail(
			error, -EPERM,
			"job %s comes from %s; take it out there and reload, or pause it",
			job->name, def->file);

	/* It is hidden from the commit, and retired only once that has worked. */
	job_ref(job);
	job->removing = true;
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
	json_t *keys = text ? json_loads(text, 0, NULL) : NULL;
	struct ktrigger_error error;
	struct job_def *def;

	if (text && def_from_json(&def, daemon, owner, name, keys, &error)) {
		log_error("%s will not run; remove it, or add it anew: %s",
			  name, error.message);
		job->broken = true;
	} else if (text) {
		job_define(job, def);
		job_def_unref(def);
	}
	json_decref(keys);
	job_unref(job);
}

void stored_jobs_load(struct daemon *daemon)
{
	struct ktrigger_error error;

	store_each_job(daemon->store, load, daemon);
	if (store_check(daemon->store, &error))
		die("cannot read %s", error.message);
}
