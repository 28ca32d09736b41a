/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One client's connection, and the requests that it is served. */
#ifndef KTRIGGERD_CONNECTION_H
#define KTRIGGERD_CONNECTION_H

#include <jansson.h>

#include "../jobs/job.h"

#define REQUEST_MAX (1 << 20)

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

	json_t *id; /* of the request being answered, or NULL */
	struct sequel *sequel; /* later requests wait for it */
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

/* requests.c */

struct request {
	struct connection *connection;
	struct daemon *daemon;
	json_t *body;
	struct job *job; /* if the request is of a kind that names one */
	struct ktrigger_error error;
};

/* Answer one line. Returns whether that was cheap enough to take another. */
bool request_serve(struct connection *connection, const char *line,
		   size_t length);

/* listing.c: each replies, or leaves a sequel, unless it fails. */

int request_list(struct request *request);
int request_history(struct request *request);

/* plugins.c */

int request_plugins(struct request *request);

/* describe.c */

/* A string, with '?' for each byte that JSON cannot hold; or NULL. */
json_t *describe_text(const char *text);
json_t *describe_job(const struct job *job);
json_t *describe_record(const struct record *record);

#endif /* KTRIGGERD_CONNECTION_H */
