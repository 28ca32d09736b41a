/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the two ends of a link through ssh agree on. */
#ifndef KT_CLIENT_RELAY_H
#define KT_CLIENT_RELAY_H

#include <ktrigger/error.h>

#define KT_RELAY_COMMAND "ktrigctl relay"

/* The relay's first line, once it has reached the daemon. */
#define KT_RELAY_READY "{\"event\":\"ready\"}\n"

/* SYN cannot be part of JSON text, so it may come between any two bytes. */
#define KT_HEARTBEAT '\026'
#define KT_HEARTBEAT_SECONDS 5
#define KT_SILENCE_SECONDS 20

/* A socket to the daemon that ktrigger_client_connect() finds with no path. */
int kt_dial_default(struct ktrigger_error *error);

#endif /* KT_CLIENT_RELAY_H */
