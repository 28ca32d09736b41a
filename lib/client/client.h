/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The inside of a client. */
#ifndef KT_CLIENT_H
#define KT_CLIENT_H

#include <jansson.h>
#include <ktrigger/client.h>
#include <sys/types.h>

#include "fail.h"
#include "members.h"

#define KT_PATIENCE_SECONDS 60
#define KT_TRIGGER_PREFIX "trigger-"

struct ktrigger_client {
	int fd; /* a socket to the daemon, or to ssh */
	pid_t process; /* that connected */
	struct kt_ssh *ssh;
	struct ktrigger_error loss; /* its code is zero while the link is up */

	/* What was read and is not yet parsed lies from @start up to @end. */
	char *input;
	size_t start, end, capacity;

	int poller; /* an epoll of @fd and @bell */
	int bell; /* an eventfd, rung for events that have left @fd */
	json_t *events; /* an array of those */

	void *followed; /* a tree of the triggers that have callbacks */
	struct kt_followed *notifying;
	uint64_t next_id;

	bool clocks_agree;
	uint64_t clocks_compared; /* when, on CLOCK_BOOTTIME; zero for never */
};

/* connect.c */

/* Takes over @fd. On failure, *@result is NULL. */
int kt_client_new(struct ktrigger_client **result, int fd,
		  struct ktrigger_error *error);

/* link.c: lines in each direction */

/* Fails with -ENOTCONN if not a byte could be sent. */
int kt_link_send(struct ktrigger_client *client, const char *line,
		 size_t length);

/* Read more input. Fails with -EAGAIN if there is none, unless it may @wait. */
int kt_link_read(struct ktrigger_client *client, bool wait);

/* Take the next whole line that has been read, with its newline; or NULL. */
const char *kt_link_line(struct ktrigger_client *client, size_t *length);

/* Give the link up because of @err, unless @why says more. */
void kt_link_lose(struct ktrigger_client *client, int err, const char *why);

/* parse.c */

/* @length is not zero. Fails with -ENOMEM or -EPROTO. */
int kt_parse_line(json_t **value, const char *line, size_t length);

/* ssh.c */

const char *kt_ssh_host(const struct kt_ssh *ssh);

/* The last line that ssh or the relay printed on ending, or "". */
const char *kt_ssh_last_words(struct kt_ssh *ssh);

/* Once the socket is shut down, if @own, or in a forked child if not. */
void kt_ssh_free(struct kt_ssh *ssh, bool own);

/* call.c */

/* Keep the events that have been read. Anything else ends the link. */
void kt_keep_events(struct ktrigger_client *client);

/* As ktrigger_client_call(), but it releases @request, which may be NULL. */
int kt_ask(struct ktrigger_client *client, json_t *request, json_t **result,
	   struct ktrigger_error *error);

/* clock.c */

/* Make sure that @client->clocks_agree is recent. */
int kt_compare_clocks(struct ktrigger_client *client,
		      struct ktrigger_error *error);

/* definition.c */

/* Add the schedule and the action to a request to add a job. */
int kt_define(struct ktrigger_client *client, json_t *request,
	      const struct ktrigger_schedule *schedule,
	      const struct ktrigger_server_action *action,
	      struct ktrigger_error *error);

/* events.c */

int kt_follow(struct ktrigger_client *client, uint64_t id, const char *name,
	      const struct ktrigger_server_action *action,
	      struct ktrigger_error *error);

/* Hear no more of a trigger, if it was followed; and perhaps say it is @done. */
void kt_unfollow(struct ktrigger_client *client, uint64_t id, bool done);
void kt_unfollow_all(struct ktrigger_client *client);

#endif /* KT_CLIENT_H */
