// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Requests: reading them, deciding who may do what, and those that change jobs. */
#include <errno.h>
#include <string.h>

#include "../jobs/sources.h"
#include "../log.h"
#include "connection.h"
#include "fail.h"

/* The request names a job, which is found and checked before it is served. */
#define NAMES_JOB 0x1
#define ADMIN_ONLY 0x2

/* Take the owner and the name from a request. Every check of an owner is here. */
static int read_name(struct request *request, uid_t *owner, const char **name)
{
	json_t *given = json_object_get(request->body, "owner");
	json_int_t number = json_integer_value(given);
	uid_t client = request->connection->uid;

	*name = json_string_value(json_object_get(request->body, "name"));
	*owner = given ? number : client;
	if (!*name)
		return kt_fail(&request->error, -EINVAL,
			       "\"name\" must be a string");
	if (given &&
	    (!json_is_integer(given) || number < 0 || number >= UINT32_MAX))
		return kt_fail(&request->error, -EINVAL,
			       "\"owner\" must be a uid");
	if (*owner != client && !is_admin(request->daemon, client))
		return kt_fail(&request->error, -EPERM,
			       "only root may name another user's jobs");
	return 0;
}

static struct job *find_visible(struct daemon *daemon, uid_t owner,
				const char *name)
{
	struct job *job = job_find(daemon, owner, name);

	return job && (job->def || job->broken) ? job : NULL;
}

static int find_job(struct request *request)
{
	struct daemon *daemon = request->daemon;
	const char *name;
	uid_t owner;
	int err;

	err = read_name(request, &owner, &name);
	if (err)
		return err;
	request->job = find_visible(daemon, owner, name);

	/* A user's daemon runs the jobs in root's files as that user's. */
	if (!request->job && owner == daemon->uid)
		request->job = find_visible(daemon, 0, name);
	if (!request->job)
		return kt_fail(
			&request->error, -ENOENT,
			"there is no job %s; 'ktrigctl job list' shows them all",
			name);
	return 0;
}

static int request_add(struct request *request)
{
	struct daemon *daemon = request->daemon;
	struct job_def *def;
	const char *name;
	uid_t owner;
	int err;

	err = read_name(request, &owner, &name);
	if (err)
		return err;
	if (daemon->uid && owner != daemon->uid)
		return kt_fail(
			&request->error, -EPERM,
			"ktriggerd must run as root to have others' jobs");
	err = def_from_json(&def, daemon, owner, name,
			    json_object_get(request->body, "keys"),
			    &request->error);
	if (err)
		return err;
	err = stored_job_add(daemon, def, &request->error);
	if (!err)
		reply_result(request->connection,
			     describe_job(job_find(daemon, owner, name)));
	job_def_unref(def);
	return err;
}

static int request_remove(struct request *request)
{
	int err = stored_job_remove(request->job, &request->error);

	if (!err)
		reply_result(request->connection, NULL);
	return err;
}

static int request_run(struct request *request)
{
	struct request_to_run asked = {};
	struct job *job = request->job;
	int err;

	if (!job->def)
		return kt_fail(&request->error, -ENOEXEC,
			       "job %s is not valid; remove it, or add it anew",
			       job->name);
	job->asked = &asked;
	ledger_add_job(job);
	err = ledger_commit(request->daemon, &request->error);
	job->asked = NULL;
	if (err)
		return err;
	if (asked.outcome == OUTCOME_OVERLAP)
		return kt_fail(&request->error, -EBUSY,
			       "job %s was not started, as it is still running",
			       job->name);
	reply_result(request->connection,
		     json_pack("{sI}", "run", (json_int_t)asked.record));
	return 0;
}

static int set_paused(struct request *request, bool paused)
{
	struct job *job = request->job;
	bool was = job->now.state.paused;
	int err;

	job->now.state.paused = paused;
	ledger_add_job(job);
	err = ledger_commit(request->daemon, &request->error);
	if (err)
		job->now.state.paused = was;
	else
		reply_result(request->connection, describe_job(job));
	return err;
}

static int request_pause(struct request *request)
{
	return set_paused(request, true);
}

static int request_resume(struct request *request)
{
	return set_paused(request, false);
}

static void reply_problem(void *connection, const char *file,
			  const struct job_diagnostic *problem)
{
	reply_item(connection,
		   json_pack("{so si sb so}", "file", describe_text(file),
			     "line", problem->line, "error", problem->error,
			     "message", describe_text(problem->message)));
}

static int request_reload(struct request *request)
{
	unsigned int bad = files_load(request->daemon, reply_problem,
				      request->connection);

	ledger_catch_up(request->daemon);
	reply_result(request->connection, json_pack("{si}", "bad_files", bad));
	return 0;
}

static const struct request_kind {
	const char *name;
	int (*serve)(struct request *request);
	unsigned int flags;
} kinds[] = {
	{ "add", request_add, 0 },
	{ "history", request_history, NAMES_JOB },
	{ "list", request_list, 0 },
	{ "pause", request_pause, NAMES_JOB },
	{ "plugins", request_plugins, 0 },
	{ "reload", request_reload, ADMIN_ONLY },
	{ "remove", request_remove, NAMES_JOB },
	{ "resume", request_resume, NAMES_JOB },
	{ "run", request_run, NAMES_JOB },
};

static int dispatch(struct request *request)
{
	const char *name =
		json_string_value(json_object_get(request->body, "request"));
	const struct request_kind *kind = kinds;
	uid_t client = request->connection->uid;

	if (!name)
		return kt_fail(
			&request->error, -EINVAL,
			"a request is an object with a string \"request\"");
	while (strcmp(kind->name, name))
		if (++kind == kinds + ARRAY_SIZE(kinds))
			return kt_fail(&request->error, -EOPNOTSUPP,
				       "ktriggerd " KTRIGGER_VERSION
				       " knows no request \"%s\"",
				       name);

	log_debug("uid %u asks for %s", client, name);
	if (kind->flags & ADMIN_ONLY && !is_admin(request->daemon, client))
		return kt_fail(&request->error, -EPERM, "only root may %s",
			       name);
	if (kind->flags & NAMES_JOB && find_job(request))
		return request->error.code;
	return kind->serve(request);
}

bool request_serve(struct connection *connection, const char *line,
		   size_t length)
{
	struct request request = { .connection = connection,
				   .daemon = connection->daemon };
	json_error_t syntax;
	json_t *id;
	int err;

	request.body = json_loadb(line, length, JSON_REJECT_DUPLICATES,
				  &syntax);
	id = json_object_get(request.body, "id");
	if (!request.body) {
		err = kt_fail(&request.error, -EBADMSG,
			      "the request is not JSON: %s, at byte %d",
			      syntax.text, syntax.position);
	} else if (id && !json_is_integer(id)) {
		err = kt_fail(&request.error, -EINVAL,
			      "\"id\" must be an integer");
	} else {
		connection->id = json_incref(id);
		err = dispatch(&request);
	}
	if (err)
		reply_error(connection, &request.error);
	json_decref(request.body);

	/* What succeeded has been to the store. */
	return err;
}
