// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The long answers, which are made a little at a time as the client reads. */
#include <pwd.h>
#include <stdlib.h>

#include "../slots/ledger.h"
#include "connection.h"

#define ITEMS_PER_TURN 32

struct job_listing {
	struct sequel sequel;
	struct job **jobs;
	size_t count, done;
	uid_t owner; /* the last that was looked up */
	json_t *owner_name;
};

struct history_listing {
	struct sequel sequel;
	struct connection *connection;
	struct job *job;
	int64_t last; /* the id of the last record sent */
};

void conclude(struct connection *connection, json_t *result)
{
	const struct ktrigger_error *failure =
		&connection->daemon->ledger.failure;

	json_object_set_new(result, "now",
			    describe_time(read_clock(CLOCK_REALTIME)));
	if (failure->code)
		json_object_set_new(result, "trouble",
				    describe_text(failure->message));
	reply_result(connection, result);
}

static bool reading_failed(struct connection *connection)
{
	struct ktrigger_error error;

	if (!store_check(connection->daemon->store, &error))
		return false;
	reply_error(connection, &error);
	return true;
}

/* Only this machine knows its users' names. Jobs come in order of owner. */
static json_t *describe_listed(struct job_listing *listing,
			       const struct job *job, uid_t client)
{
	json_t *item = describe_job(job);
	const struct passwd *user;

	if (job->owner == client)
		return item;
	if (!listing->owner_name || listing->owner != job->owner) {
		user = getpwuid(job->owner);
		json_decref(listing->owner_name);
		listing->owner = job->owner;
		listing->owner_name = user ? describe_text(user->pw_name) :
					     json_sprintf("%u", job->owner);
	}
	json_object_set(item, "owner_name", listing->owner_name);
	return item;
}

static void more_jobs(struct connection *connection, struct sequel *sequel)
{
	struct job_listing *listing = (struct job_listing *)sequel;
	bool sees_all = is_admin(connection->daemon, connection->uid);

	for (int sent = 0;
	     sent < ITEMS_PER_TURN && listing->done < listing->count;) {
		struct job *job = listing->jobs[listing->done++];

		if (job_exists(job) &&
		    (sees_all || job->owner == connection->uid)) {
			reply_item(connection,
				   describe_listed(listing, job,
						   connection->uid));
			sent++;
		}
		job_unref(job);
	}
	if (listing->done == listing->count)
		conclude(connection,
			 need(json_pack("{si}", "bad_files",
					sees_all ?
						connection->daemon->bad_files :
						0)));
}

static void release_jobs(struct sequel *sequel)
{
	struct job_listing *listing = (struct job_listing *)sequel;

	while (listing->done < listing->count)
		job_unref(listing->jobs[listing->done++]);
	json_decref(listing->owner_name);
	free(listing->jobs);
	free(listing);
}

int request_list(struct request *request)
{
	struct job_listing *listing = need(calloc(1, sizeof(*listing)));

	ledger_catch_up(request->daemon);
	listing->sequel = (struct sequel){ more_jobs, release_jobs };
	listing->jobs = jobs_snapshot(request->daemon, &listing->count);
	request->connection->sequel = &listing->sequel;
	return 0;
}

static void send_record(void *data, const struct record *record)
{
	struct history_listing *listing = data;

	reply_item(listing->connection, describe_record(record));
	listing->last = record->id;
}

static void more_history(struct connection *connection, struct sequel *sequel)
{
	struct history_listing *listing = (struct history_listing *)sequel;
	unsigned int count = store_each_record(connection->daemon->store,
					       listing->job->now.state.id,
					       listing->last, ITEMS_PER_TURN,
					       send_record, listing);

	if (!reading_failed(connection) && count < ITEMS_PER_TURN)
		conclude(connection, describe_job(listing->job));
}

static void release_history(struct sequel *sequel)
{
	struct history_listing *listing = (struct history_listing *)sequel;

	job_unref(listing->job);
	free(listing);
}

int request_history(struct request *request)
{
	struct history_listing *listing = need(calloc(1, sizeof(*listing)));

	listing->sequel = (struct sequel){ more_history, release_history };
	listing->connection = request->connection;
	listing->job = job_ref(request->job);
	request->connection->sequel = &listing->sequel;
	ledger_catch_up(request->daemon);
	return 0;
}
