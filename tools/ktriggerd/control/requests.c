// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Requests: reading them, deciding who may do what, and those that change jobs. */
#include <errno.h>
#include <ktrigger/calendar.h>
#include <pwd.h>
#include <string.h>

#include "../jobs/account.h"
#include "../log.h"
#include "../slots/ledger.h"
#include "../slots/slots.h"
#include "../sources/sources.h"
#include "connection.h"
#include "fail.h"

#define HAS_NAME 0x1
#define FINDS_JOB 0x2
#define NAMES_JOB (HAS_NAME | FINDS_JOB)
#define ADMIN_ONLY 0x4

static int refuse_owner(struct request *request)
{
	return kt_fail(&request->error, -EPERM,
		       "only root may name another user's jobs");
}

static int read_owner(struct request *request)
{
	json_t *number = json_object_get(request->body, "owner");
	json_t *name = json_object_get(request->body, "owner_name");
	json_int_t uid = json_integer_value(number);
	struct account *account = request->connection->account;
	const struct passwd *user;

	request->owner = number ? uid : request->connection->uid;
	if (number &&
	    (!json_is_integer(number) || uid < 0 || uid >= UINT32_MAX))
		return kt_fail(&request->error, -EINVAL,
			       "\"owner\" must be a uid");
	if (!name)
		return 0;
	if (number || !json_is_string(name))
		return kt_fail(
			&request->error, -EINVAL,
			"\"owner_name\" must be a string, and takes the place of \"owner\"");
	if (account->limited)
		return account_is_called(account, json_string_value(name)) ?
			       0 :
			       refuse_owner(request);
	user = getpwnam(json_string_value(name));
	if (!user)
		return kt_fail(
			&request->error, -ENOENT,
			"there is no user %s, and a job's name holds no '/'",
			json_string_value(name));
	request->owner = user->pw_uid;
	return 0;
}

/* Take the owner and the name from a request. Every check of an owner is here. */
static int read_name(struct request *request)
{
	uid_t client = request->connection->uid;

	request->name =
		json_string_value(json_object_get(request->body, "name"));
	if (!request->name)
		return kt_fail(&request->error, -EINVAL,
			       "\"name\" must be a string");
	if (read_owner(request))
		return request->error.code;
	if (request->owner != client && !is_admin(request->daemon, client))
		return refuse_owner(request);
	return 0;
}

static struct job *find_visible(struct daemon *daemon, uid_t owner,
				const char *name)
{
	struct job *job = job_find(daemon, owner, name);

	return job && job_exists(job) ? job : NULL;
}

static int find_job(struct request *request)
{
	struct daemon *daemon = request->daemon;
	const char *name = request->name;
	uid_t owner = request->owner;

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

/* The server's half of the four timestamps of RFC 4330, section 5. */
static int request_clock(struct request *request)
{
	char received[KTRIGGER_TIME_SIZE], sent[KTRIGGER_TIME_SIZE];
	struct ktrigger_zone *zone;
	json_t *name;

	ktrigger_time_format_ns(received, read_clock(CLOCK_REALTIME));
	if (ktrigger_zone_open(&zone, NULL, &request->error))
		return request->error.code;
	name = describe_text(ktrigger_zone_name(zone));
	ktrigger_zone_close(zone);
	ktrigger_time_format_ns(sent, read_clock(CLOCK_REALTIME));
	reply_result(request->connection,
		     json_pack("{ss ss so}", "received", received, "sent", sent,
			       "zone", name));
	return 0;
}

static int request_remove(struct request *request)
{
	int err;

	request->cheap = request->job->terms.bound;
	err = stored_job_remove(request->job, &request->error);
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
			       "job %s cannot run: %s", job->name,
			       job_fault(job));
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

static const struct request_kind {
	const char *name;
	int (*serve)(struct request *request);
	unsigned int flags;
} kinds[] = {
	{ "add", request_add, HAS_NAME },
	{ "clock", request_clock, 0 },
	{ "follow", request_follow, NAMES_JOB },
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
	if ((kind->flags & HAS_NAME && read_name(request)) ||
	    (kind->flags & FINDS_JOB && find_job(request)))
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
	return err || request.cheap;
}
