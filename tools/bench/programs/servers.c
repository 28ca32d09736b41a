// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Servers, and a folder for their files. Neither outlives the program. */
#include "servers.h"

#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../harness/support.h"

static char *scratch;

void scratch_create(const char *parent)
{
	/* ktriggerd refuses a job file that a group can write. */
	umask(022);
	must(asprintf(&scratch, "%s/ktrigger-bench.XXXXXX", parent), parent);
	/* PostgreSQL does not run as root, and must get in. */
	if (!mkdtemp(scratch) || chmod(scratch, 0755))
		err(1, "%s", scratch);
	atexit(scratch_remove);
}

static int remove_entry(const char *path, const struct stat *file, int kind,
			struct FTW *place)
{
	return remove(path);
}

void scratch_remove(void)
{
	if (scratch)
		nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	free(scratch);
	scratch = NULL;
}

const char *in_scratch(const char *format, ...)
{
	va_list arguments;
	char *name, *path;

	va_start(arguments, format);
	must(vasprintf(&name, format, arguments), format);
	va_end(arguments);
	must(asprintf(&path, "%s/%s", scratch, name), name);
	free(name);
	return path;
}

pid_t server_start(const char *const *argv)
{
	pid_t server = must(fork(), "fork");

	if (server)
		return server;
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	execv(argv[0], (char **)argv);
	warn("%s", argv[0]);
	_exit(1);
}

void server_stop(pid_t server)
{
	kill(server, SIGTERM);
	must(waitpid(server, NULL, 0), "waitpid");
}
