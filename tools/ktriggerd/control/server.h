/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The control socket. docs/protocol.md describes what is said on it. */
#ifndef KTRIGGERD_SERVER_H
#define KTRIGGERD_SERVER_H

#include "../daemon.h"

/* Exits on failure. */
struct server *server_new(struct daemon *daemon);

/* Close the socket and every connection. */
void server_free(struct server *server);

#endif /* KTRIGGERD_SERVER_H */
