/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the "job" commands share. */
#ifndef KTRIGCTL_JOB_H
#define KTRIGCTL_JOB_H

#include <ktrigger/calendar.h>
#include <ktrigger/client.h>

#include "members.h"
#include "../command.h"
#include "../output/output.h"

#define JOB_NAME_HELP "Root names another user's job as USER/NAME.\n"

/* A request of @kind about the job @name, which may be NULL. */
json_t *job_request(const char *kind, const char *name);

/* Connect to this machine's daemon, or to that of -H; or exit. */
struct ktrigger_client *connect_daemon(const struct call *call);

/* Send @request, which is released, and return the result; or exit. */
json_t *ask_and_close(struct ktrigger_client *client, json_t *request,
		      ktrigger_item_fn *each, void *data);
json_t *ask_daemon(const struct call *call, json_t *request,
		   ktrigger_item_fn *each, void *data);

/* Items for ask_daemon(): print each as JSON, or append it to an array. */
void print_item(json_t *item, void *unused);
void keep_item(json_t *item, void *array);

/* As the clocks of @zone show it, to the second. */
const char *local_time(char text[KTRIGGER_TIME_SIZE], uint64_t time,
		       const struct ktrigger_zone *zone);

/* The job's next slot and how far off it is, or "-". Free the result. */
char *next_text(const json_t *job, const struct ktrigger_zone *zone,
		bool brief);

struct outcome_look {
	const char *name;
	char mark;
	enum colour colour;
};

const struct outcome_look *outcome_look(const char *name);

#endif /* KTRIGCTL_JOB_H */
