// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * stall MS COMMAND...: runs a command as an overloaded host would. About every
 * MS milliseconds all of its threads, or some of them, stand still while the
 * clocks go on. A test that fails under this depends on the host's timing.
 */
#include <glob.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "require.h"

/* A stall lasts from 10 ms to twice 10 ms << this. */
#define MOST_DOUBLINGS 7

static int seccomp_filters(long tid)
{
	char line[256];
	int count = 0;
	FILE *status;

	snprintf(line, sizeof(line), "/proc/%ld/status", tid);
	status = fopen(line, "r");
	if (!status)
		return 0;
	while (fgets(line, sizeof(line), status))
		if (sscanf(line, "Seccomp_filters: %d", &count) == 1)
			break;
	fclose(status);
	return count;
}

/* Unlike SIGSTOP, ptrace takes one thread, and the parent sees nothing. */
static void stop_thread(long tid)
{
	/* A sleep goes on by restart_syscall(), for which sshd's sandbox kills. */
	if (seccomp_filters(tid) > seccomp_filters(getpid()))
		return;
	if (!ptrace(PTRACE_SEIZE, tid, NULL, NULL))
		ptrace(PTRACE_INTERRUPT, tid, NULL, NULL);
}

/* Stop one in @odds of the threads of @pid and its descendants. */
static void stop_tree(long pid, int odds)
{
	char pattern[64];
	glob_t threads;

	snprintf(pattern, sizeof(pattern), "/proc/%ld/task/*/children", pid);
	if (glob(pattern, 0, NULL, &threads))
		return;
	for (char **path = threads.gl_pathv; *path; path++) {
		FILE *children = fopen(*path, "r");
		long id;

		if (sscanf(*path, "/proc/%*d/task/%ld", &id) == 1 &&
		    pid != getpid() && !(random() % odds))
			stop_thread(id);
		if (!children)
			continue;
		while (fscanf(children, "%ld", &id) == 1)
			stop_tree(id, odds);
		fclose(children);
	}
	globfree(&threads);
}

/* It is a thread, because a tracer's end lets all that it holds go on. */
static void *stall(void *unused)
{
	long least = 10000L << random() % (MOST_DOUBLINGS + 1);

	stop_tree(getpid(), 1 + random() % 3);
	usleep(least + random() % least);
	return unused;
}

static bool has_ended(pid_t command, int *status)
{
	pid_t child;

	while ((child = waitpid(-1, status, WNOHANG)) > 0)
		if (child == command && !WIFSTOPPED(*status))
			return true;
	return false;
}

int main(int argc, char **argv)
{
	long gap = argc > 2 ? strtol(argv[1], NULL, 10) * 1000 : 0;
	pid_t command;
	int status;

	if (gap <= 0) {
		fputs("usage: stall MS COMMAND...\n", stderr);
		return 2;
	}
	/* The leak check traces threads too, and a thread has one tracer. */
	REQUIRE(!setenv("LSAN_OPTIONS", "detect_leaks=0", 1));
	/* Keep servers that detach themselves within reach. */
	REQUIRE(!prctl(PR_SET_CHILD_SUBREAPER, 1));
	srandom(getpid());

	command = fork();
	REQUIRE(command >= 0);
	if (!command)
		REQUIRE(!execvp(argv[2], argv + 2));

	for (;;) {
		pthread_t thread;

		usleep(gap / 2 + random() % gap);
		if (has_ended(command, &status))
			return WIFEXITED(status) ? WEXITSTATUS(status) :
						   128 + WTERMSIG(status);
		REQUIRE(!pthread_create(&thread, NULL, stall, NULL));
		REQUIRE(!pthread_join(thread, NULL));
	}
}
