// SPDX-License-Identifier: GPL-2.0 OR MIT
/* run: start a command at each firing, and wait for it. */
#include <errno.h>
#include <paths.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../output/format.h"
#include "../output/output.h"
#include "../signals.h"
#include "foreground.h"

/**
 * struct runner - a command on a schedule
 * @foreground: first, so that a pointer to it is one to the runner
 * @argv: the command
 * @failed: a run has failed
 */
struct runner {
	struct foreground foreground;
	char **argv;
	bool failed;
};

/* Zero if @path can be run, and otherwise why not. */
static int why_not_runnable(const char *path)
{
	struct stat file;

	if (stat(path, &file) || eaccess(path, X_OK))
		return errno;
	return S_ISREG(file.st_mode) ? 0 : EACCES;
}

static bool is_on_path(const char *name)
{
	char *folders = must(strdup(getenv("PATH") ?: _PATH_DEFPATH));
	bool found = false;

	for (char *rest = folders; rest && !found;) {
		const char *folder = strsep(&rest, ":");
		char *path = formatted("%s/%s", *folder ? folder : ".", name);

		found = !why_not_runnable(path);
		free(path);
	}
	free(folders);
	return found;
}

/* A slip in typing should show now, and not at five tomorrow morning. */
static void check_runnable(const char *name)
{
	int cause;

	if (!strchr(name, '/')) {
		if (!is_on_path(name))
			fail("cannot run '%s': no such command on PATH%s", name,
			     strchr(name, ' ') ?
				     "; for a shell line, write -- sh -c '...'" :
				     "");
		return;
	}
	cause = why_not_runnable(name);
	if (cause)
		fail("cannot run '%s': %s", name, strerror(cause));
}

static void export_firing(const struct ktrigger_firing *firing, clockid_t clock)
{
	char text[KTRIGGER_TIME_SIZE];
	uint64_t due = firing->due;

	if (clock != CLOCK_REALTIME)
		due -= read_clock_offset(clock);
	ktrigger_time_format_ns(text, due);
	setenv("KTRIGGER_DUE", text, 1);
	*put_number(text, firing->missed) = '\0';
	setenv("KTRIGGER_MISSED", text, 1);
}

/* Returns the child, or zero after saying why there is none. */
static pid_t start(const struct runner *runner, const sigset_t *mask)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	pid_t child;
	int cause;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigmask(&attributes, mask);
	posix_spawn_file_actions_init(&actions);
	if (runner->foreground.json)
		posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO,
						 STDOUT_FILENO);
	cause = posix_spawnp(&child, runner->argv[0], &actions, &attributes,
			     runner->argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	if (!cause)
		return child;
	report("cannot run '%s': %s%s", runner->argv[0], strerror(cause),
	       cause == ENOEXEC ? "; a script needs a #! line" : "");
	return 0;
}

/* Pass signals on until @child ends. Returns the last of them, or zero. */
static int supervise(pid_t child, const sigset_t *signals, int *status)
{
	int ending = 0;

	while (!waitpid(child, status, WNOHANG)) {
		siginfo_t info;
		int number = sigwaitinfo(signals, &info);

		if (number < 0 || number == SIGCHLD)
			continue;
		ending = number;
		/* A key at the terminal has reached the child already. */
		if (info.si_code != SI_KERNEL ||
		    (number != SIGINT && number != SIGQUIT))
			kill(child, number);
	}
	return ending;
}

/* Run the command to its end, and say whether it succeeded. */
static bool run_to_end(const struct runner *runner)
{
	sigset_t signals = *ending_signals(), before;
	int status = 0, ending = 0;
	pid_t child;

	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, &before);
	child = start(runner, &before);
	if (child)
		ending = supervise(child, &signals, &status);
	if (ending)
		raise(ending);
	sigprocmask(SIG_SETMASK, &before, NULL);

	if (WIFSIGNALED(status))
		report("%s: %s", runner->argv[0], strsignal(WTERMSIG(status)));
	else if (status)
		report("%s: exit status %d", runner->argv[0],
		       WEXITSTATUS(status));
	return child && !status;
}

/* After "run ... | head", every further run would write to nobody. */
static bool output_is_gone(void)
{
	struct pollfd output = { .fd = STDOUT_FILENO };

	return poll(&output, 1, 0) > 0 && (output.revents & POLLERR);
}

static void run_once(struct foreground *foreground,
		     struct ktrigger_firing *firing)
{
	struct runner *runner = (struct runner *)foreground;

	if (foreground->json)
		print_firing(firing, foreground->clock, true);
	export_firing(firing, foreground->clock);

	foreground->left--;
	if (run_to_end(runner))
		return;
	runner->failed = true;
	if (output_is_gone())
		foreground->left = 0;
}

static int run(struct call *call)
{
	struct runner runner = { .foreground.fired = run_once };

	foreground_options(&runner.foreground, call);
	runner.argv = take_command_line(call);
	if (!runner.argv)
		bad_usage(call, "give a command, after --");
	expect_operands(call, "");
	foreground_parse(&runner.foreground, call);
	check_runnable(runner.argv[0]);

	/* Were it left ignored, the command's status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	foreground_run(&runner.foreground);
	return runner.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command run_command = {
	.name = "run",
	.usage = "WHEN [--count N] -- COMMAND...",
	.summary = "Run a command on schedule",
	.help = WHEN_HELP CRON_HELP
	"\n"
	"  --count N         end after N runs\n"
	"\n"
	"No shell is involved. Runs never overlap: times that pass during one give one\n"
	"more run, right after it. The exit status is 1 if any run failed.\n",
	.run = run,
};
