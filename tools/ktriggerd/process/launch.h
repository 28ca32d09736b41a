/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What passes between the three processes that run a command:
 *
 *   daemon --launch--> launcher --fork--> keeper --fork, exec--> command
 *      ^-------------------report-----------'
 *
 * The launcher is a small program of its own, so that it forks fast. A keeper
 * watches over one attempt and needs no daemon for that. It holds a lock on byte
 * number `run` of RUN_LOCKS until it has reported, which is how any later daemon
 * finds it. Its last report also goes in a file named after the run, which stays
 * until some daemon has committed the outcome. All of these are in the folder
 * "runs" of the state folder.
 */
#ifndef KTRIGGERD_LAUNCH_H
#define KTRIGGERD_LAUNCH_H

#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define LAUNCHER_PROGRAM "ktriggerd-launch"
#define RUN_LOCKS "locks"
#define RUN_REPORTS "reports"

/*
 * The launcher reads launches from stdin, and inherits the folder under an
 * flock() as this descriptor. A keeper closes it once it holds its own lock.
 * So whoever gets the flock() knows that no launch is still on its way.
 */
#define GATE_FD 3

#define OUTPUT_KEPT 4096

struct launch_terms {
	int64_t run;
	uint64_t timeout; /* zero for none */
	uint64_t grace; /* between TERM and KILL */
	uint32_t attempt;
	uint32_t owner;
};

/* Any string may be NULL. */
struct launch {
	struct launch_terms terms;
	const char *user; /* NULL: the owner */
	const char *input;
	const char *mail_to;
	const char *mail_from;
	const char *title; /* the command, for the mail's subject */
	const char *const *argv;
	const char *const *envp; /* LOGNAME is added, and HOME if absent */
};

/* Followed by @size bytes: the five strings, user first, then argv's, then envp's. */
struct launch_header {
	struct launch_terms terms;
	uint32_t size;
	uint32_t argc;
	uint32_t envc;
	uint32_t reserved;
};

enum report_kind {
	REPORT_STARTED,
	REPORT_EXITED,
	REPORT_TIMEOUT,
	REPORT_STOPPED,
	REPORT_REFUSED, /* it never started, and the output says why */
	REPORT_LOST, /* made by the daemon: the keeper vanished */
};

/* It can outlast an upgrade: a change to it takes a new SCHEMA_VERSION. */
struct report {
	int64_t run;
	uint64_t started;
	uint64_t ended;
	uint32_t attempt;
	uint32_t kind;
	int32_t status; /* from wait() */
	uint32_t length;
	char output[OUTPUT_KEPT];
};

#define REPORT_HEADER_SIZE offsetof(struct report, output)
#define REPORT_NAME_SIZE 24

const char *report_name(char name[REPORT_NAME_SIZE], int64_t run);
struct flock run_lock(int64_t run);

#endif /* KTRIGGERD_LAUNCH_H */
