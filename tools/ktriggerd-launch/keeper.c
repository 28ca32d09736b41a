// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The keeper: it starts one attempt, takes its output, enforces its timeout and
 * reports its end. SIGTERM asks it to stop the attempt.
 *
 * An attempt is over when its command exits. What that left in the background
 * is let be, as under cron, until the timeout; the keeper stays to read its
 * output. An attempt that is stopped is over when its last process is gone.
 */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../ktriggerd/base.h"
#include "keeper.h"

/* KILL is repeated, since a process may fork just as the others are listed. */
#define KILL_INTERVAL (100 * MILLISECOND)

/* Finding processes that left the group is slow, and seldom needed. */
#define SEARCH_DELAY (100 * MILLISECOND)

struct keeper {
	const struct run_folder *folder;
	const struct launch *launch;
	struct identity user;
	struct mail mail;
	uint64_t deadline; /* for the next signal; zero for none */
	pid_t command; /* zero once it has exited */
	int output; /* -1 at its end */
	int signals;
	bool childless;
	bool stopping;
	bool searched; /* for all that must get TERM */
	pid_t group; /* that has had it */
	bool reported;
	struct report report;
};

static _Noreturn void refuse(struct keeper *keeper, const char *why, int error)
{
	report_refusal(keeper->folder, &keeper->report, why, error);
	_exit(EXIT_FAILURE);
}

static void start(struct keeper *keeper)
{
	const struct launch *launch = keeper->launch;
	struct ktrigger_error error;
	int input, ends[2];
	sigset_t heard;

	if (!keeper->user.name &&
	    identity_find(&keeper->user, launch->terms.owner, launch->user,
			  &error))
		refuse(keeper, error.message, 0);

	sigemptyset(&heard);
	sigaddset(&heard, SIGCHLD);
	sigaddset(&heard, SIGTERM);
	keeper->signals = signalfd(-1, &heard, SFD_CLOEXEC | SFD_NONBLOCK);
	input = command_input(launch->input);
	if (keeper->signals < 0 || input < 0 || pipe2(ends, O_CLOEXEC))
		refuse(keeper, "cannot make its descriptors", errno);

	/* So that the command can open /dev/stdout, and orphans stay ours. */
	if (!geteuid() && keeper->user.uid &&
	    fchown(ends[1], keeper->user.uid, keeper->user.gid))
		refuse(keeper, "cannot hand over its output", errno);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	signal(SIGCHLD, SIG_DFL);

	keeper->report.started = read_clock(CLOCK_REALTIME);
	keeper->command = command_start(launch, &keeper->user, launch->argv,
					input, ends[1]);
	if (keeper->command < 0)
		refuse(keeper, "cannot fork", errno);
	close(input);
	close(ends[1]);
	keeper->output = ends[0];
	fcntl(keeper->output, F_SETFL, O_NONBLOCK);
	if (launch->terms.timeout)
		keeper->deadline = read_clock(CLOCK_MONOTONIC) +
				   launch->terms.timeout;
}

static void stop(struct keeper *keeper, enum report_kind why)
{
	keeper->stopping = true;
	keeper->report.kind = why;
	if (keeper->command && !kill(-keeper->command, SIGTERM))
		keeper->group = keeper->command;
	keeper->deadline = read_clock(CLOCK_MONOTONIC) + SEARCH_DELAY;
}

static void pass_deadline(struct keeper *keeper)
{
	if (!keeper->stopping) {
		stop(keeper, REPORT_TIMEOUT);
	} else if (!keeper->searched) {
		keeper->searched = true;
		signal_descendants(SIGTERM, keeper->group);
		keeper->deadline = read_clock(CLOCK_MONOTONIC) +
				   keeper->launch->terms.grace;
	} else {
		if (keeper->command)
			kill(-keeper->command, SIGKILL);
		signal_descendants(SIGKILL, 0);
		keeper->deadline = read_clock(CLOCK_MONOTONIC) + KILL_INTERVAL;
	}
}

static void take_signals(struct keeper *keeper)
{
	struct signalfd_siginfo heard;
	bool asked = false;
	int status;
	pid_t pid;

	while (read(keeper->signals, &heard, sizeof(heard)) > 0)
		asked |= heard.ssi_signo == SIGTERM;
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		if (pid == keeper->command) {
			keeper->command = 0;
			keeper->report.status = status;
		}
	}
	keeper->childless = pid < 0;
	if (asked && !keeper->stopping && (keeper->command || keeper->reported))
		stop(keeper, REPORT_STOPPED);
}

/* One read takes all that a pipe holds, so a flood cannot hide a deadline. */
static void take_output(struct keeper *keeper)
{
	static char bytes[1 << 20];
	ssize_t got;

	if (keeper->output < 0)
		return;
	got = read(keeper->output, bytes, sizeof(bytes));
	if (got > 0) {
		report_output(&keeper->report, bytes, got);
		mail_add(&keeper->mail, keeper->launch, &keeper->user, bytes,
			 got);
	} else if (!got) {
		close(keeper->output);
		keeper->output = -1;
	}
}

static void wait_for_news(const struct keeper *keeper)
{
	struct pollfd fds[] = { { .fd = keeper->signals, .events = POLLIN },
				{ .fd = keeper->output, .events = POLLIN } };
	uint64_t now = read_clock(CLOCK_MONOTONIC);
	uint64_t left = keeper->deadline > now ? keeper->deadline - now : 0;
	struct timespec limit = timespec_of(left);

	ppoll(fds, ARRAY_SIZE(fds), keeper->deadline ? &limit : NULL, NULL);
}

static bool attempt_is_over(const struct keeper *keeper)
{
	return keeper->stopping ? keeper->childless : !keeper->command;
}

static bool work_is_left(const struct keeper *keeper)
{
	return !keeper->reported || (!keeper->childless &&
				     (keeper->output >= 0 || keeper->deadline));
}

void keeper_main(const struct run_folder *folder, const struct launch *launch,
		 const struct identity *user)
{
	struct flock lock = run_lock(launch->terms.run);
	static struct keeper keeper;

	keeper.folder = folder;
	keeper.launch = launch;
	if (user)
		keeper.user = *user;
	keeper.report.run = launch->terms.run;
	keeper.report.attempt = launch->terms.attempt;
	prctl(PR_SET_NAME, "ktrigger-keep");

	/* It waits at most for the keeper of the last attempt to let go. */
	if (fcntl(folder->locks, F_SETLKW, &lock))
		refuse(&keeper, "cannot lock the run", errno);
	close(GATE_FD);
	dup2(STDOUT_FILENO, STDIN_FILENO);

	start(&keeper);
	keeper.report.kind = REPORT_STARTED;
	report_send(folder, &keeper.report);
	keeper.report.kind = REPORT_EXITED;

	while (work_is_left(&keeper)) {
		uint64_t now;

		wait_for_news(&keeper);
		/* First, or a keeper that is held up times out what has ended. */
		now = read_clock(CLOCK_MONOTONIC);
		take_signals(&keeper);
		take_output(&keeper);
		if (!keeper.reported && attempt_is_over(&keeper)) {
			report_end(folder, &keeper.report);
			close(folder->locks);
			keeper.reported = true;
		}
		if (!keeper.childless && keeper.deadline &&
		    now >= keeper.deadline)
			pass_deadline(&keeper);
	}
	mail_send(&keeper.mail, launch, &keeper.user);
	_exit(EXIT_SUCCESS);
}
