// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Has a server run a command again and again, and prints each outcome. However
 * this program ends, the trigger ends with it.
 *
 *   repeat 10s uptime [HOST]
 */
#include <ktrigger/calendar.h>
#include <ktrigger/client.h>
#include <stdio.h>
#include <stdlib.h>

static void print_outcome(const struct ktrigger_server_event *event)
{
	if (event->news != KTRIGGER_NEWS_OUTCOME)
		return;
	printf("%s %s\n%s", event->outcome, event->detail, event->output);
	fflush(stdout);
}

int main(int argc, char **argv)
{
	struct ktrigger_server_action action = { .notify = print_outcome };
	struct ktrigger_schedule schedule = {};
	struct ktrigger_client *client = NULL;
	struct ktrigger_error error;
	int err;

	if (argc != 3 && argc != 4) {
		fprintf(stderr, "usage: %s PERIOD COMMAND [HOST]\n", *argv);
		return 2;
	}
	action.command = argv[2];

	err = ktrigger_duration_parse(argv[1], &schedule.period, &error) ||
	      (argv[3] ? ktrigger_client_connect_ssh(&client, argv[3], &error) :
			 ktrigger_client_connect(&client, NULL, &error)) ||
	      ktrigger_client_schedule(client, &schedule, &action, NULL,
				       &error) ||
	      ktrigger_client_run(client, &error);
	if (err)
		fprintf(stderr, "repeat: %s\n", error.message);
	ktrigger_client_close(client);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
