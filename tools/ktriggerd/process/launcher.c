// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The launcher: a small process that forks a keeper for each launch. */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../base.h"
#include "../log.h"
#include "keeper.h"

struct sockaddr_un report_address(int folder)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path, sizeof(address.sun_path),
		 "/proc/self/fd/%d/" RUN_REPORTS, folder);
	return address;
}

const char *report_name(char name[REPORT_NAME_SIZE], int64_t run)
{
	snprintf(name, REPORT_NAME_SIZE, "%" PRId64, run);
	return name;
}

struct flock run_lock(int64_t run)
{
	return (struct flock){ .l_type = F_WRLCK, .l_start = run, .l_len = 1 };
}

static bool receive(void *bytes, size_t size)
{
	while (size) {
		ssize_t got = read(STDIN_FILENO, bytes, size);

		if (got <= 0)
			return false;
		bytes = (char *)bytes + got;
		size -= got;
	}
	return true;
}

static const char *take_string(const char **cursor)
{
	const char *string = *cursor;

	*cursor += strlen(string) + 1;
	return string;
}

static const char *take_optional(const char **cursor)
{
	const char *string = take_string(cursor);

	return *string ? string : NULL;
}

static const char **take_list(const char **cursor, uint32_t count)
{
	const char **list = need(calloc(count + 1, sizeof(*list)));

	for (uint32_t i = 0; i < count; i++)
		list[i] = take_string(cursor);
	return list;
}

static void unpack(struct launch *launch, const struct launch_header *header,
		   const char *strings)
{
	launch->terms = header->terms;
	launch->user = take_optional(&strings);
	launch->input = take_optional(&strings);
	launch->mail_to = take_optional(&strings);
	launch->mail_from = take_optional(&strings);
	launch->title = take_string(&strings);
	launch->argv = take_list(&strings, header->argc);
	launch->envp = take_list(&strings, header->envc);
}

static void fork_keeper(const struct run_folder *folder,
			const struct launch_header *header, const char *strings)
{
	struct launch launch;
	pid_t pid = fork();

	if (pid < 0) {
		struct report report = { .run = header->terms.run,
					 .attempt = header->terms.attempt };

		report_refusal(folder, &report, "cannot fork", errno);
	} else if (!pid) {
		unpack(&launch, header, strings);
		keeper_main(folder, &launch);
	}
}

int launcher_main(void)
{
	struct launch_header header;
	struct run_folder folder;
	sigset_t all;

	prctl(PR_SET_NAME, "ktrigger-launch");
	folder.fd = openat(GATE_FD, ".", O_DIRECTORY | O_CLOEXEC);
	folder.locks = openat(GATE_FD, RUN_LOCKS, O_RDWR | O_CLOEXEC);
	if (folder.fd < 0 || folder.locks < 0)
		die(LAUNCHER_OPTION " is for ktriggerd's own use");

	/* Only the end of its input ends the launcher: no launch is dropped. */
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	signal(SIGCHLD, SIG_IGN);

	identity_prepare();

	while (receive(&header, sizeof(header))) {
		char *strings = need(malloc(header.size));

		if (receive(strings, header.size))
			fork_keeper(&folder, &header, strings);
		free(strings);
	}
	return EXIT_SUCCESS;
}
