/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The client of ktriggerd, in libktrigger-client: triggers that run on the
 * server, the server's clock, and plain requests.
 *
 * A client is for one thread at a time. After fork() a child may only close it,
 * which leaves the parent's connection as it is.
 *
 * Nothing is ever retried. A call that loses the connection once its request
 * has left fails with -ECONNRESET, -ETIMEDOUT (a minute of silence) or -EPROTO,
 * and the request may or may not have taken effect. From then on calls fail
 * with -ENOTCONN, which means that nothing was sent.
 */
#ifndef KTRIGGER_CLIENT_H
#define KTRIGGER_CLIENT_H

#include <ktrigger/error.h>
#include <ktrigger/scheduler.h>

#ifdef __cplusplus
extern "C" {
#endif

struct json_t;
struct ktrigger_client;

/* Connections */

/*
 * Where this user's daemon listens unless told otherwise: $KTRIGGER_SOCKET;
 * /run/ktrigger/socket for root; or ktrigger/socket in $XDG_RUNTIME_DIR, or
 * else in ~/.local/state. Free the result, which is NULL if there is no such
 * place.
 */
char *ktrigger_client_default_socket(void);

/*
 * Connect to the daemon at @path. NULL stands for $KTRIGGER_SOCKET if that is
 * set, else for the user's own daemon if one is running, else for the system's.
 */
int ktrigger_client_connect(struct ktrigger_client **client, const char *path,
			    struct ktrigger_error *error);

/* Likewise, but return the bare socket, for the caller to speak on and close. */
int ktrigger_client_dial(const char *path, struct ktrigger_error *error);

/*
 * Connect to the daemon of @host, which is [USER@]HOST or ssh://[USER@]HOST:PORT.
 * This starts ssh, which must need no password, and a thread that shows the
 * server that the link is alive. Either side notices a dead link within 20
 * seconds. Fails with -EINVAL for a bad name, or -EHOSTUNREACH.
 */
int ktrigger_client_connect_ssh(struct ktrigger_client **client,
				const char *host, struct ktrigger_error *error);

/*
 * Release a client, or do nothing with NULL. Its triggers are cancelled, but for
 * the durable ones. Not for a callback.
 */
void ktrigger_client_close(struct ktrigger_client *client);

/* The server's clock */

/**
 * struct ktrigger_server_clock - the quickest of several exchanges
 * @time: the server's time now, in nanoseconds since 1970
 * @offset: the server's clock minus the client's; right to within @delay / 2
 * @delay: the round trip, less the time that the server took
 * @agrees: the clocks may be within a second of each other
 * @zone: the server's zone, as a name for ktrigger_zone_open()
 */
struct ktrigger_server_clock {
	uint64_t time;
	int64_t offset;
	uint64_t delay;
	bool agrees;
	char zone[256];
};

int ktrigger_client_clock(struct ktrigger_client *client,
			  struct ktrigger_server_clock *clock,
			  struct ktrigger_error *error);

/* Triggers that run on the server */

/**
 * struct ktrigger_server_plugin - a plugin in the server's plugin folder
 * @name: its file's name, without .so
 * @parameters: "KEY=VALUE" each, ending with NULL; or NULL
 */
struct ktrigger_server_plugin {
	const char *name;
	const char *const *parameters;
};

enum ktrigger_news {
	KTRIGGER_NEWS_FIRED, /* the action is about to run */
	KTRIGGER_NEWS_OUTCOME, /* it has ended, or will not run */
	KTRIGGER_NEWS_STATUS, /* a plugin's status line, or why it is down */
};

/**
 * struct ktrigger_server_event - valid until the callback returns
 * @client: the connection
 * @id: the trigger
 * @name: its schedule's name, or NULL
 * @data: its action's data
 * @news: what happened
 * @due: the slot, on the server's wall clock
 * @missed: for the outcome "missed", how many slots from @due on
 * @outcome: "ok", "failed", "overlap"...; ktriggerd(8) has them all
 * @detail: the reason for it, or the status line
 * @output: the end of what the action printed, which may be unsafe to print
 * @exit_status: of a command that exited, or else -1
 *
 * Texts that do not apply are empty.
 */
struct ktrigger_server_event {
	struct ktrigger_client *client;
	uint64_t id;
	const char *name;
	void *data;
	enum ktrigger_news news;
	uint64_t due;
	uint64_t missed;
	const char *outcome;
	const char *detail;
	const char *output;
	int exit_status;
};

/**
 * struct ktrigger_server_action - what the server does; texts must be UTF-8
 * @command: a line for /bin/sh
 * @argv: or a program and its arguments, ending with NULL
 * @plugin: or a plugin
 * @keys: other keys of a job, such as "timeout=1m", ending with NULL; or NULL.
 *	Unlike a job's, a trigger's catchup is "once" by default.
 * @durable: outlast the connection and the daemon. The trigger then stays, with
 *	its history, until it is cancelled, even after its last firing.
 * @notify: told of firings and outcomes, by dispatch; may be NULL
 * @done: called once, when the trigger has ended or was cancelled, or the
 *	connection is over; not at all if scheduling failed. May be NULL.
 * @data: for those two
 */
struct ktrigger_server_action {
	const char *command;
	const char *const *argv;
	struct ktrigger_server_plugin plugin;
	const char *const *keys;
	bool durable;
	void (*notify)(const struct ktrigger_server_event *event);
	void (*done)(void *data);
	void *data;
};

/* Fill in a schedule that @plugin computes on the server. It points to @plugin. */
void ktrigger_client_plugin_schedule(
	const struct ktrigger_server_plugin *plugin,
	struct ktrigger_schedule *schedule);

/*
 * As ktrigger_schedule(), but the server keeps and runs the trigger, as a job
 * named trigger-ID. @id may be NULL. It is set even if the result is unknown, so
 * that another connection can follow or cancel a durable trigger.
 *
 * A delay is right whatever either clock says; `at` is meant on the client's
 * clock; cron and plugins go by the server's clock, in the client's zone unless
 * the schedule names one. A period or rest is 1 ms or more. A period that
 * began long ago first fires at its next time. Fails with:
 *   -EINVAL      a bad value, or fields that contradict each other
 *   -EOPNOTSUPP  a callback, or a start for cron or a plugin
 *   -ENOENT      the server has no such plugin
 *   -EDQUOT      a limit is reached, which the message names
 */
int ktrigger_client_schedule(struct ktrigger_client *client,
			     const struct ktrigger_schedule *schedule,
			     const struct ktrigger_server_action *action,
			     uint64_t *id, struct ktrigger_error *error);

/*
 * Cancel a trigger, or fail with -ENOENT. Either way no run of it will begin,
 * and no more is heard of it. A run that has begun goes on.
 */
int ktrigger_client_unschedule(struct ktrigger_client *client, uint64_t id,
			       struct ktrigger_error *error);

/*
 * From now on, hear of a trigger that another connection made. Only the
 * callbacks and data of @action are used. Fails with -ENOENT or -EEXIST.
 */
int ktrigger_client_follow(struct ktrigger_client *client, uint64_t id,
			   const struct ktrigger_server_action *action,
			   struct ktrigger_error *error);

/*
 * Poll the descriptor for POLLIN, by level or by edge, and then dispatch. That
 * makes a bounded number of callbacks, never waits, and returns how many events
 * there were, which may be none; or, after the last of them, why the connection
 * was lost. Callbacks may make any other call but close and run.
 */
int ktrigger_client_fd(const struct ktrigger_client *client);
int ktrigger_client_dispatch(struct ktrigger_client *client,
			     struct ktrigger_error *error);

/* With no loop: dispatch until no trigger that has a callback is left. */
int ktrigger_client_run(struct ktrigger_client *client,
			struct ktrigger_error *error);

/* Plain requests, as jansson's values */

/* Take a reference to keep @item after the call. Make no call on the client. */
typedef void ktrigger_item_fn(struct json_t *item, void *data);

/**
 * ktrigger_client_call() - make a request and wait for its whole answer
 * @client: the connection
 * @request: an object, which stays the caller's; see docs/protocol.md
 * @each: gets each item of the answer; may be NULL
 * @data: passed to @each
 * @result: gets an object to release with json_decref(); may be NULL
 * @error: why it failed
 *
 * Return: 0, or the errno that the daemon gave.
 */
int ktrigger_client_call(struct ktrigger_client *client,
			 const struct json_t *request, ktrigger_item_fn *each,
			 void *data, struct json_t **result,
			 struct ktrigger_error *error);

#ifdef __cplusplus
}
#endif

#endif /* KTRIGGER_CLIENT_H */
