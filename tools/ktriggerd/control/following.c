// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A connection's ties to jobs: it follows them, or they end with it, or both. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../jobs/follower.h"
#include "../runs/hosting.h"
#include "../slots/ledger.h"
#include "connection.h"
#include "fail.h"

struct tie {
	struct follower follower;
	struct connection *connection;
	struct job *job;
	char *status; /* as last sent */
	bool follows;
	bool binds;

	LIST_ENTRY(tie) in_connection;
};

static void untie(struct tie *tie)
{
	LIST_REMOVE(&tie->follower, in_job);
	LIST_REMOVE(tie, in_connection);
	tie->connection->tie_count--;
	job_unref(tie->job);
	free(tie->status);
	free(tie);
}

static void send_news(const struct tie *tie, const char *kind, json_t *event)
{
	json_object_set_new(event, "event", json_string(kind));
	json_object_set_new(event, "name", describe_text(tie->job->name));
	json_object_set_new(event, "owner", json_integer(tie->job->owner));
	send_event(tie->connection, event);
}

static void send_status(struct tie *tie)
{
	const char *status = hosting_status(tie->job);

	if (!status || !strcmp(status, tie->status ?: ""))
		return;
	set_text(&tie->status, status);
	send_news(tie, "status",
		  need(json_pack("{so}", "detail", describe_text(status))));
}

static void tell(struct follower *follower, enum news news,
		 const struct record *record)
{
	struct tie *tie = (struct tie *)follower;

	if (tie->follows) {
		send_status(tie);
		if (news == NEWS_FIRED)
			send_news(tie, "fired", describe_record(record));
		else if (news == NEWS_OUTCOME)
			send_news(tie, "outcome", describe_record(record));
		else if (news == NEWS_ENDED)
			send_news(tie, "ended", need(json_object()));
	}
	if (news == NEWS_ENDED)
		untie(tie);
}

static struct tie *find_tie(struct connection *connection, struct job *job)
{
	struct follower *follower;

	LIST_FOREACH(follower, &job->followers, in_job)
		if (((struct tie *)follower)->connection == connection)
			break;
	return (struct tie *)follower;
}

int ties_check(struct request *request)
{
	if (request->connection->tie_count < TIES_MAX)
		return 0;
	return kt_fail(
		&request->error, -EDQUOT,
		"a connection may bind or follow %d jobs; cancel some first",
		TIES_MAX);
}

void ties_add(struct connection *connection, struct job *job, bool follows,
	      bool binds)
{
	struct tie *tie = find_tie(connection, job);

	if (!tie) {
		tie = need(calloc(1, sizeof(*tie)));
		tie->follower.tell = tell;
		tie->connection = connection;
		tie->job = job_ref(job);
		LIST_INSERT_HEAD(&job->followers, &tie->follower, in_job);
		LIST_INSERT_HEAD(&connection->ties, tie, in_connection);
		connection->tie_count++;
	}
	tie->follows |= follows;
	tie->binds |= binds;

	/* It may have ended already, which the next commit will tell. */
	ledger_add_job(job);
}

void ties_end(struct connection *connection)
{
	struct tie *tie, *next;

	for (tie = LIST_FIRST(&connection->ties); tie; tie = next) {
		struct job *job = job_ref(tie->job);
		bool binds = tie->binds;

		next = LIST_NEXT(tie, in_connection);
		untie(tie);
		if (binds)
			job_retire(job);
		job_unref(job);
	}
}

int request_follow(struct request *request)
{
	if (ties_check(request))
		return request->error.code;
	ties_add(request->connection, request->job, true, false);
	reply_result(request->connection, describe_job(request->job));
	return 0;
}
