/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Uses of the client library, each against a daemon that a script has set up. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include <err.h>
#include <errno.h>
#include <ktrigger/client.h>
#include <stdlib.h>
#include <string.h>

#define SEEN_MAX 64
#define MS KTRIGGER_MILLISECOND

extern struct ktrigger_client *client;
extern struct ktrigger_error error;

/* How far the script has set the server's clock ahead: $SKEW seconds. */
extern int64_t skew;

/* Run a scenario and exit, if it is the one that was asked for. */
void offer(const char *name, void (*run)(void));

#define OFFER(scenario) offer(#scenario, scenario)

void offer_calls(void);
void offer_timing(void);

#define INSIST(condition)                                                 \
	((condition) ? (void)0 :                                          \
		       errx(1, "%s:%d: %s; the last error: %s", __FILE__, \
			    __LINE__, #condition, error.message))

/* What one trigger's callbacks were told. */
struct seen {
	uint64_t id;
	unsigned int fired, outcomes, done;
	unsigned int stop_after; /* outcomes, if not zero */
	uint64_t due[SEEN_MAX];
	uint64_t first_heard; /* on CLOCK_BOOTTIME */
	char name[64], outcome[16], detail[256], output[256], status[256];
	int exit_status;
};

struct ktrigger_client *connect_again(void);

/* @action, with callbacks that fill in @seen. */
struct ktrigger_server_action watched(struct ktrigger_server_action action,
				      struct seen *seen);

/* Schedule @action with those callbacks. */
int try_start(struct ktrigger_schedule schedule,
	      struct ktrigger_server_action action, struct seen *seen);

/* Schedule a command so, and insist on success. */
void start(struct ktrigger_schedule schedule, const char *command,
	   struct seen *seen);

/* Wait for the descriptor, and dispatch. */
int turn(void);

/* Dispatch until no trigger is left. */
void run_out(void);

/* The job that stands for a trigger, to be released; or NULL. */
struct json_t *job_of(uint64_t id);

#endif /* SCENARIO_H */
