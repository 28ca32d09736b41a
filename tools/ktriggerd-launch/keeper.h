/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The parts of a keeper. None of this runs in the daemon. */
#ifndef KTRIGGERD_KEEPER_H
#define KTRIGGERD_KEEPER_H

#include <stdbool.h>

#include "../ktriggerd/process/identity.h"
#include "../ktriggerd/process/launch.h"

/* It is also the working folder of the launcher and its keepers. */
struct run_folder {
	int fd;
	int locks;
	int socket; /* not connected, since the daemon may be replaced */
};

/* @user is the launch's, or NULL if that has yet to be looked up. */
_Noreturn void keeper_main(const struct run_folder *folder,
			   const struct launch *launch,
			   const struct identity *user);

/* report.c */

bool report_send(const struct run_folder *folder, const struct report *report);

/* File the last report of an attempt, and send it. */
void report_end(const struct run_folder *folder, struct report *report);

/* The same, when nothing could be started. @error is an errno, or zero. */
void report_refusal(const struct run_folder *folder, struct report *report,
		    const char *why, int error);

/* Add to the output in @report, of which only the end is kept. */
void report_output(struct report *report, const char *bytes, size_t length);

/* command.c */

/*
 * Start @argv as @user in a session of its own, with the launch's environment
 * and only the descriptors @input and @output. Returns its pid, or -1.
 */
pid_t command_start(const struct launch *launch, const struct identity *user,
		    const char *const *argv, int input, int output);

/* A descriptor from which to read @text, which may be NULL; or -1. */
int command_input(const char *text);

/* Signal every descendant that is not in the process group @spared. */
void signal_descendants(int number, pid_t spared);

/* mail.c */

/* Zeroed at first. */
struct mail {
	int fd;
	size_t length;
};

void mail_add(struct mail *mail, const struct launch *launch,
	      const struct identity *user, const char *bytes, size_t length);

/* Hand the output, if there was any, to sendmail. */
void mail_send(struct mail *mail, const struct launch *launch,
	       const struct identity *user);

#endif /* KTRIGGERD_KEEPER_H */
