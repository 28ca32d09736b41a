// SPDX-License-Identifier: GPL-2.0 OR MIT
/* scenarios NAME HOST: an empty HOST stands for the local socket. */
#include <inttypes.h>
#include <jansson.h>
#include <poll.h>
#include <stdio.h>

#include "scenario.h"

#define KEEP(field, text) snprintf(field, sizeof(field), "%s", text)

struct ktrigger_client *client;
struct ktrigger_error error;
int64_t skew;

static const char *wanted, *host;

struct ktrigger_client *connect_again(void)
{
	struct ktrigger_client *another;

	INSIST(!(*host ? ktrigger_client_connect_ssh(&another, host, &error) :
			 ktrigger_client_connect(&another, NULL, &error)));
	return another;
}

static void note_event(const struct ktrigger_server_event *event)
{
	struct seen *seen = event->data;

	INSIST(event->id == seen->id && !seen->done);
	KEEP(seen->name, event->name ?: "");
	if (event->news == KTRIGGER_NEWS_STATUS) {
		KEEP(seen->status, event->detail);
	} else if (event->news == KTRIGGER_NEWS_FIRED) {
		seen->first_heard = seen->first_heard ?: ktrigger_boottime();
		seen->due[seen->fired++ % SEEN_MAX] = event->due;
	} else {
		KEEP(seen->outcome, event->outcome);
		KEEP(seen->detail, event->detail);
		KEEP(seen->output, event->output);
		seen->exit_status = event->exit_status;
		if (++seen->outcomes == seen->stop_after)
			INSIST(!ktrigger_client_unschedule(event->client,
							   event->id, &error));
	}
	INSIST(!seen->done);
}

static void note_done(void *seen)
{
	((struct seen *)seen)->done++;
}

struct ktrigger_server_action watched(struct ktrigger_server_action action,
				      struct seen *seen)
{
	action.notify = note_event;
	action.done = note_done;
	action.data = seen;
	return action;
}

int try_start(struct ktrigger_schedule schedule,
	      struct ktrigger_server_action action, struct seen *seen)
{
	action = watched(action, seen);
	return ktrigger_client_schedule(client, &schedule, &action, &seen->id,
					&error);
}

void start(struct ktrigger_schedule schedule, const char *command,
	   struct seen *seen)
{
	struct ktrigger_server_action action = { .command = command };

	INSIST(!try_start(schedule, action, seen));
}

int turn(void)
{
	struct pollfd events = { .fd = ktrigger_client_fd(client),
				 .events = POLLIN };

	INSIST(poll(&events, 1, -1) == 1);
	return ktrigger_client_dispatch(client, &error);
}

void run_out(void)
{
	INSIST(!ktrigger_client_run(client, &error));
}

json_t *job_of(uint64_t id)
{
	json_t *request = json_pack("{ss so}", "request", "history", "name",
				    json_sprintf("trigger-%" PRIu64, id));
	json_t *job = NULL;
	int ret = ktrigger_client_call(client, request, NULL, NULL, &job,
				       &error);

	INSIST(!ret || ret == -ENOENT);
	json_decref(request);
	return job;
}

void offer(const char *name, void (*run)(void))
{
	if (strcmp(name, wanted))
		return;
	client = connect_again();
	run();
	ktrigger_client_close(client);
	exit(0);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: NAME HOST");
	wanted = argv[1];
	host = argv[2];
	skew = atoll(getenv("SKEW") ?: "0") * KTRIGGER_SECOND;
	offer_calls();
	offer_timing();
	errx(2, "there is no scenario %s", wanted);
}
