/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the two ends of a link through ssh agree on. */
#ifndef KT_RELAY_H
#define KT_RELAY_H

#define KT_RELAY_COMMAND "ktrigctl relay"

/* The relay's first line, once it has reached the daemon. */
#define KT_RELAY_READY "{\"event\":\"ready\"}\n"

/* SYN cannot be part of JSON text, so it may come between any two bytes. */
#define KT_HEARTBEAT '\026'
#define KT_HEARTBEAT_SECONDS 5
#define KT_SILENCE_SECONDS 20

#endif /* KT_RELAY_H */
