/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The client of ktriggerd, in libktrigger-client. Requests and answers are
 * jansson's values; docs/protocol.md lists them. A client is for one thread at
 * a time.
 */
#ifndef KTRIGGER_CLIENT_H
#define KTRIGGER_CLIENT_H

#include <ktrigger/error.h>

#ifdef __cplusplus
extern "C" {
#endif

struct json_t;
struct ktrigger_client;

/*
 * Where this user's daemon listens unless told otherwise: $KTRIGGER_SOCKET;
 * /run/ktrigger/socket for root; or ktrigger/socket in $XDG_RUNTIME_DIR, or
 * else in ~/.local/state. Free the result, which is NULL if there is no such
 * place.
 */
char *ktrigger_default_socket(void);

/*
 * Connect to the daemon at @path. NULL stands for $KTRIGGER_SOCKET if that is
 * set, else for the user's own daemon if one is running, else for the system's.
 */
int ktrigger_client_connect(struct ktrigger_client **client, const char *path,
			    struct ktrigger_error *error);

/* Release a client, or do nothing with NULL. */
void ktrigger_client_close(struct ktrigger_client *client);

/* Take a reference to keep @item after the call. */
typedef void ktrigger_item_fn(struct json_t *item, void *data);

/**
 * ktrigger_client_call() - make a request and wait for its whole answer
 * @client: the connection
 * @request: an object, which stays the caller's
 * @each: gets each item of the answer; may be NULL
 * @data: passed to @each
 * @result: gets an object to release with json_decref(); may be NULL
 * @error: why it failed
 *
 * Return: 0, or the errno that the daemon gave. With -ECONNRESET (it went
 * away), -ETIMEDOUT (it said nothing for a minute) or -EPROTO (it made no
 * sense), the request may or may not have taken effect, and every later call
 * fails with -ENOTCONN.
 */
int ktrigger_client_call(struct ktrigger_client *client,
			 const struct json_t *request, ktrigger_item_fn *each,
			 void *data, struct json_t **result,
			 struct ktrigger_error *error);

#ifdef __cplusplus
}
#endif

#endif /* KTRIGGER_CLIENT_H */
