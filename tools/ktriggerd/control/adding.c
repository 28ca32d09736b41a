// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The request to add a job. */
#include <errno.h>
#include <pwd.h>
#include <stdlib.h>

#include "../jobs/account.h"
#include "../runs/run.h"
#include "../slots/clock.h"
#include "../sources/sources.h"
#include "connection.h"
#include "fail.h"

static int read_flag(struct request *request, const char *member, bool *value)
{
	json_t *given = json_object_get(request->body, member);

	*value = json_is_true(given);
	if (!given || json_is_boolean(given))
		return 0;
	return kt_fail(&request->error, -EINVAL, "\"%s\" must be true or false",
		       member);
}

static int read_rest(struct request *request, struct job_terms *terms)
{
	json_t *rest = json_object_get(request->body, "rest_ns");

	terms->rest = json_integer_value(rest);
	if (!rest || json_integer_value(rest) >= (json_int_t)EVERY_MIN)
		return 0;
	return kt_fail(&request->error, -EINVAL,
		       "\"rest_ns\" must be an integer: 1ms or more");
}

/* A delay becomes an `at` on this machine's clock. */
static int read_delay(struct request *request, json_t *keys,
		      struct job_terms *terms)
{
	json_t *delay = json_object_get(request->body, "in_ns");
	char text[KTRIGGER_TIME_SIZE];
	int64_t at;

	if (!delay)
		return 0;
	if (!json_is_integer(delay) || json_object_get(keys, "at"))
		return kt_fail(
			&request->error, -EINVAL,
			"\"in_ns\" must be an integer, and takes the place of the key at");
	if (__builtin_add_overflow(clock_check(request->daemon->clock),
				   json_integer_value(delay), &at))
		return kt_fail(
			&request->error, -ERANGE,
			"the delay ends after 2262, when the clock ends");
	ktrigger_time_format_ns(text, MAX(at, 1));
	json_object_set_new(keys, "at", json_string(text));
	terms->relative = true;
	return 0;
}

static int check_terms(struct request *request, const struct job_def *def,
		       struct job_terms *terms)
{
	if (terms->rest && def->when != JOB_WHEN_AT)
		return kt_fail(
			&request->error, -EINVAL,
			"a rest goes with a start, and with no other schedule");
	if (def->cluster && (terms->bound || terms->rest))
		return kt_fail(
			&request->error, -EINVAL,
			"a cluster job can neither rest nor be bound to a connection");
	/* Its slots must stay where the other machines have them. */
	terms->relative &= !def->cluster;
	return 0;
}

/* Say now that a user or a plugin is missing, and not when a slot fails. */
static int check_user(struct request *request, const struct job_def *def)
{
	struct account *owner = account_get(request->daemon, def->owner);

	if (!def->user || account_is_called(owner, def->user))
		return 0;
	if (def->owner)
		return kt_fail(&request->error, -EPERM,
			       "only root may run a job as another user ('%s')",
			       def->user);
	if (getpwnam(def->user))
		return 0;
	return kt_fail(&request->error, -ENOENT, "there is no user %s",
		       def->user);
}

static int check_plugin(struct request *request, const struct job_def *def,
			const char *name)
{
	char *path = NULL;
	int err = name ? job_plugin_find(&path, def, name,
					 request->daemon->options.plugins,
					 &request->error) :
			 0;

	free(path);
	return err;
}

int request_add(struct request *request)
{
	json_t *keys = json_object_get(request->body, "keys");
	struct daemon *daemon = request->daemon;
	struct job_terms terms = {};
	struct job_def *def;
	struct job *job;
	bool follows;
	int err;

	if (daemon->uid && request->owner != daemon->uid)
		return kt_fail(
			&request->error, -EPERM,
			"ktriggerd must run as root to have others' jobs");
	if (read_flag(request, "bound", &terms.bound) ||
	    read_flag(request, "follow", &follows) ||
	    read_rest(request, &terms) || read_delay(request, keys, &terms) ||
	    ((terms.bound || follows) && ties_check(request)) ||
	    def_from_json(&def, daemon, request->owner, request->name, keys,
			  &request->error))
		return request->error.code;

	err = check_terms(request, def, &terms) || check_user(request, def) ||
	      check_plugin(request, def, def->schedule_plugin) ||
	      check_plugin(request, def, def->action_plugin) ||
	      stored_job_define(&job, daemon, def, &terms, &request->error);
	job_def_unref(def);
	if (err)
		return request->error.code;

	/* The commit may start its first run, so the tie is made before it. */
	if (terms.bound || follows)
		ties_add(request->connection, job, follows, terms.bound);
	err = terms.bound ? 0 : stored_job_commit(job, &request->error);
	if (terms.bound)
		reply_result(request->connection, NULL);
	else if (!err)
		conclude(request->connection, describe_job(job));
	request->cheap = terms.bound;
	job_unref(job);
	return err;
}
