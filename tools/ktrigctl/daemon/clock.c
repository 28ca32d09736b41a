// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktrigctl clock. */
#include <stdlib.h>

#include "../output/format.h"
#include "job.h"

static void print_clock(const struct ktrigger_server_clock *clock)
{
	struct ktrigger_zone *zone = NULL;
	char time[KTRIGGER_TIME_SIZE];

	/* A zone that this machine lacks leaves the time in UTC. */
	ktrigger_zone_open(&zone, clock->zone, NULL);
	ktrigger_time_format(time, clock->time / KTRIGGER_SECOND, zone);
	ktrigger_zone_close(zone);

	print_field("Time", "%s", time);
	print_field("Zone", "%s", clock->zone);
	print_field("Delay", "%s there and back", rough(clock->delay).text);
	print_field("Offset", "%s %s this machine, give or take %s",
		    rough(llabs(clock->offset)).text,
		    clock->offset < 0 ? "behind" : "ahead of",
		    rough(clock->delay / 2).text);
}

static int run(struct call *call)
{
	struct ktrigger_server_clock clock;
	struct ktrigger_client *client;
	struct ktrigger_error error;
	char time[KTRIGGER_TIME_SIZE];

	no_options(call);
	expect_operands(call, "");
	client = connect_daemon(call);
	if (ktrigger_client_clock(client, &clock, &error))
		fail("%s", error.message);
	ktrigger_client_close(client);

	ktrigger_time_format_ns(time, clock.time);
	if (call->json)
		print_json(json_pack("{ss so sI sI}", "time", time, "zone",
				     json_text(clock.zone), "delay_ns",
				     (json_int_t)clock.delay, "offset_ns",
				     (json_int_t)clock.offset));
	else
		print_clock(&clock);
	return EXIT_SUCCESS;
}

const struct command clock_command = {
	.name = "clock",
	.summary = "Compare the daemon's clock with this machine's",
	.help = "Shows its time and zone, and the delay and offset of the quickest of several\n"
		"exchanges.\n",
	.remote = true,
	.run = run,
};
