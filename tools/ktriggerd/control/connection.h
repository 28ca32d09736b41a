/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One client's connection, and the requests that it is served. */
#ifndef KTRIGGERD_CONNECTION_H
#define KTRIGGERD_CONNECTION_H

#include <jansson.h>

#include "../buffer.h"
#include "../jobs/job.h"

#define REQUEST_MAX (1 << 20)
#define TIES_MAX 100000

struct connection;

/* The rest of an answer that is long, or that waits for something. */
struct sequel {
	/* Send some more, as the client takes it. NULL while it waits. */
	void (*more)(struct connection *connection, struct sequel *sequel);
	/* Called by the last reply, or when the connection ends first. */
	void (*release)(struct sequel *sequel);
};

struct connection {
	struct daemon *daemon;
	struct account *account;
	uid_t uid; /* the client's; that of a user's daemon for root */

	LIST_ENTRY(connection) link;

	sd_event_source *socket;
	sd_event_source *stall; /* runs while a request is incomplete */
	struct buffer input;
	size_t searched; /* bytes of the input known to hold no newline */
	struct buffer output;
	bool input_ended;
	bool in_turn; /* whose end will choose what to wait for */
	bool overrun; /* by events, so it is about to be closed */

	json_t *id; /* of the request being answered, or NULL */
	struct sequel *sequel; /* later requests wait for it */

	LIST_HEAD(, tie) ties; /* see following.c */
	unsigned int tie_count;
};

LIST_HEAD(connection_list, connection);

/* connection.c */

/* Serve the socket @fd, or refuse it if @uid has too many. */
void connection_open(struct daemon *daemon, struct connection_list *list,
		     int fd, uid_t uid);
void connection_close(struct connection *connection);

/*
 * An answer is any number of items, then one result or one error. These take
 * over the JSON that they are given; @result may be NULL.
 */
void reply_item(struct connection *connection, json_t *item);
void reply_result(struct connection *connection, json_t *result);
void reply_error(struct connection *connection,
		 const struct ktrigger_error *error);

/* Send @event, which is taken over, between any two lines. */
void send_event(struct connection *connection, json_t *event);

/* requests.c */

struct request {
	struct connection *connection;
	struct daemon *daemon;
	json_t *body;
	bool cheap; /* it did not wait for the store */

	/* If the request is of a kind that names a job: */
	uid_t owner;
	const char *name;
	struct job *job;

	struct ktrigger_error error;
};

/* Answer one line. Returns whether that was cheap enough to take another. */
bool request_serve(struct connection *connection, const char *line,
		   size_t length);

/* adding.c */

int request_add(struct request *request);

/* following.c */

int request_follow(struct request *request);

/* Fails if the connection has room for no other tie. */
int ties_check(struct request *request);
void ties_add(struct connection *connection, struct job *job, bool follows,
	      bool binds);

/* Remove the jobs that are bound to the connection, and follow no more. */
void ties_end(struct connection *connection);

/* listing.c: each replies, or leaves a sequel, unless it fails. */

int request_list(struct request *request);
int request_history(struct request *request);

/* Reply with @result, the time, and a warning if no job can start. */
void conclude(struct connection *connection, json_t *result);

/* plugins.c */

int request_plugins(struct request *request);

/* reloading.c */

int request_reload(struct request *request);

/* describe.c */

/* A string, with '?' for each byte that JSON cannot hold; or NULL. */
json_t *describe_text(const char *text);
json_t *describe_time(uint64_t time);
json_t *describe_job(const struct job *job);
json_t *describe_record(const struct record *record);

#endif /* KTRIGGERD_CONNECTION_H */
