// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The launcher: a small process that forks a keeper for each launch. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../ktriggerd/base.h"
#include "../ktriggerd/log.h"
#include "keeper.h"

#define SELF_LIFETIME SECOND

/* The daemon's own user, as whom most jobs run: a burst shares one look-up. */
static struct identity self;
static uint64_t self_expires;

static void find_self(void)
{
	identity_free(&self);
	self = (struct identity){};
	need_success(identity_find(&self, geteuid(), NULL, NULL));
	self_expires = read_clock(CLOCK_BOOTTIME) + SELF_LIFETIME;
}

/* Any other user is left to the keeper, whose wait holds up no other job. */
static const struct identity *known_user(uid_t owner, const char *user)
{
	if (owner != self.uid || (user && strcmp(user, self.name) != 0))
		return NULL;
	if (read_clock(CLOCK_BOOTTIME) >= self_expires)
		find_self();
	return &self;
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
	const struct identity *user = known_user(header->terms.owner,
						 *strings ? strings : NULL);
	struct launch launch;
	pid_t pid = fork();

	if (pid < 0) {
		struct report report = { .run = header->terms.run,
					 .attempt = header->terms.attempt };

		report_refusal(folder, &report, "cannot fork", errno);
	} else if (!pid) {
		unpack(&launch, header, strings);
		keeper_main(folder, &launch, user);
	}
}

int main(void)
{
	struct launch_header header;
	struct run_folder folder;
	sigset_t all;

	prctl(PR_SET_NAME, "ktrigger-launch");
	folder.fd = openat(GATE_FD, ".", O_DIRECTORY | O_CLOEXEC);
	folder.locks = openat(GATE_FD, RUN_LOCKS, O_RDWR | O_CLOEXEC);
	if (folder.fd < 0 || folder.locks < 0)
		die(LAUNCHER_PROGRAM " is for ktriggerd's own use");
	folder.socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (folder.socket < 0 || fchdir(folder.fd))
		die("cannot prepare to report: %m");

	/* Only the end of its input ends the launcher: no launch is dropped. */
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	signal(SIGCHLD, SIG_IGN);

	/* This also loads the name service's modules, for every keeper. */
	find_self();

	while (receive(&header, sizeof(header))) {
		char *strings = need(malloc(header.size));

		if (receive(strings, header.size))
			fork_keeper(&folder, &header, strings);
		free(strings);
	}
	return EXIT_SUCCESS;
}
