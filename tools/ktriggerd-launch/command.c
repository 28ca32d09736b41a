// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Starting a command as its user, and signalling all that it became. */
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../ktriggerd/base.h"
#include "../ktriggerd/buffer.h"
#include "keeper.h"

/* What a shell exits with when it cannot run, or cannot find, a command. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

static _Noreturn void give_up(const char *verb, const char *what, int error)
{
	dprintf(STDERR_FILENO, "ktriggerd: cannot %s %s: %s\n", verb, what,
		strerror(error));
	_exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

static _Noreturn void become(const struct identity *user, const char *home,
			     const char *const *argv)
{
	sigset_t none;
	int err;

	err = identity_assume(user);
	if (err)
		give_up("become", user->name, -err);
	/* Unwatched, it could pile up on itself and outrun its timeout. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	closefrom(STDERR_FILENO + 1);

	if ((*home != '/' || chdir(home)) && chdir("/"))
		give_up("enter", "/", errno);
	umask(022);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	/* The search touches more pages, and here each of them costs a fault. */
	if (*argv[0] == '/')
		execv(argv[0], (char **)argv);
	execvp(argv[0], (char **)argv);
	give_up("run", argv[0], errno);
}

pid_t command_start(const struct launch *launch, const struct identity *user,
		    const char *const *argv, int input, int output)
{
	char **own = environ;
	const char *home;
	pid_t pid;

	/* Before the fork, after which each page that is touched costs a fault. */
	environ = (char **)launch->envp;
	setenv("HOME", user->home, 0);
	setenv("LOGNAME", user->name, 1);
	home = getenv("HOME") ?: "/";

	/* The child goes straight to exec, so it needs no atfork handlers. */
	pid = _Fork();
	if (pid) {
		environ = own;
		return pid;
	}
	setsid();
	dup2(input, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	dup2(output, STDERR_FILENO);
	become(user, home, argv);
}

int command_input(const char *text)
{
	int fd;

	if (!text)
		return open("/dev/null", O_RDONLY | O_CLOEXEC);
	fd = memfd_create("input", MFD_CLOEXEC);
	if (fd >= 0 && pwrite(fd, text, strlen(text), 0) < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

struct process {
	pid_t pid, parent, group;
};

static bool read_process(int proc, const char *pid, struct process *process)
{
	char path[NAME_MAX + sizeof("/stat")], line[256];
	const char *name_end;
	ssize_t length;
	int fd;

	if (*pid < '1' || *pid > '9')
		return false;
	snprintf(path, sizeof(path), "%s/stat", pid);
	fd = openat(proc, path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	length = read(fd, line, sizeof(line) - 1);
	close(fd);
	line[MAX(length, 0)] = '\0';
	name_end = strrchr(line, ')');
	process->pid = strtol(pid, NULL, 10);
	return name_end && sscanf(name_end, ") %*c %d %d", &process->parent,
				  &process->group) == 2;
}

static void list_processes(struct buffer *list)
{
	DIR *proc = opendir("/proc");
	const struct dirent *entry;
	struct process process;

	if (!proc)
		return;
	while ((entry = readdir(proc)))
		if (read_process(dirfd(proc), entry->d_name, &process))
			buffer_append(list, &process, sizeof(process));
	closedir(proc);
}

void signal_descendants(int number, pid_t spared)
{
	size_t count, found = 0, visited = 0;
	struct buffer list = {};
	pid_t parent = getpid();
	struct process *all;

	list_processes(&list);

	/* Gather the descendants at the front, a generation after another. */
	all = (struct process *)list.bytes;
	count = buffer_length(&list) / sizeof(*all);
	for (;;) {
		for (size_t i = found; i < count; i++) {
			struct process child = all[i];

			if (child.parent != parent)
				continue;
			all[i] = all[found];
			all[found++] = child;
			if (child.group != spared)
				kill(child.pid, number);
			/* A stopped process must get to see the signal. */
			kill(child.pid, SIGCONT);
		}
		if (visited == found)
			break;
		parent = all[visited++].pid;
	}
	free(list.bytes);
}
