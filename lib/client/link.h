/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A connection to ktriggerd, as a stream of JSON lines in each direction. */
#ifndef KT_CLIENT_LINK_H
#define KT_CLIENT_LINK_H

#include <jansson.h>
#include <ktrigger/client.h>

#define KT_PATIENCE_SECONDS 60

struct ktrigger_client {
	int fd; /* -1 once the link is lost */

	/* What was read and is not yet parsed lies from @start up to @end. */
	char *input;
	size_t start, end, capacity;
};

int kt_link_send(struct ktrigger_client *client, const json_t *message);
int kt_link_receive(struct ktrigger_client *client, json_t **message);

#endif /* KT_CLIENT_LINK_H */
