// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Clock accounting, by the four timestamps of RFC 4330, section 5. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "client.h"

#define SAMPLES 8
#define AGREEMENT KTRIGGER_SECOND
#define COMPARISON_LIFE (10 * KTRIGGER_SECOND)

static int sample(struct ktrigger_client *client,
		  struct ktrigger_server_clock *clock,
		  struct ktrigger_error *error)
{
	json_t *request = json_pack("{ss}", "request", "clock"), *result = NULL;
	uint64_t start = ktrigger_boottime();
	int64_t t1 = ktrigger_realtime(), t2, t3, t4, trip;
	int err = kt_ask(client, request, &result, error);

	if (err)
		return err;
	/* A step of either clock in mid-exchange must not shorten the delay. */
	trip = ktrigger_boottime() - start;
	t4 = t1 + trip;
	t2 = time_of(result, "received");
	t3 = time_of(result, "sent");
	snprintf(clock->zone, sizeof(clock->zone), "%s",
		 text_of(result, "zone"));
	json_decref(result);
	if (!t2 || !t3)
		return kt_fail(error, -EBADMSG, "ktriggerd gave no valid time");
	if (t3 < t2 || t3 - t2 > trip)
		t2 = t3;

	clock->delay = (t4 - t1) - (t3 - t2);
	clock->offset = (t2 - t1) / 2 + (t3 - t4) / 2;
	return 0;
}

int ktrigger_client_clock(struct ktrigger_client *client,
			  struct ktrigger_server_clock *clock,
			  struct ktrigger_error *error)
{
	struct ktrigger_server_clock best = { .delay = UINT64_MAX }, next;

	for (int i = 0; i < SAMPLES; i++) {
		int err = sample(client, &next, error);

		if (err)
			return err;
		if (next.delay < best.delay)
			best = next;
	}
	best.time = ktrigger_realtime() + best.offset;
	best.agrees = (uint64_t)llabs(best.offset) <=
		      AGREEMENT + best.delay / 2;
	*clock = best;
	client->clocks_agree = best.agrees;
	client->clocks_compared = ktrigger_boottime();
	return 0;
}

int kt_compare_clocks(struct ktrigger_client *client,
		      struct ktrigger_error *error)
{
	struct ktrigger_server_clock clock;

	if (client->clocks_compared &&
	    ktrigger_boottime() - client->clocks_compared < COMPARISON_LIFE)
		return 0;
	return ktrigger_client_clock(client, &clock, error);
}
