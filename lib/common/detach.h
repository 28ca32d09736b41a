/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Starting a program in a session of its own. */
#ifndef KT_DETACH_H
#define KT_DETACH_H

#include <signal.h>
#include <spawn.h>

/*
 * Returns zero or a positive errno, and destroys @files. In @flags,
 * POSIX_SPAWN_SETSIGDEF resets every signal and POSIX_SPAWN_SETSIGMASK unblocks
 * every one.
 */
static inline int kt_spawn_detached(pid_t *pid, const char *program,
				    posix_spawn_file_actions_t *files,
				    short flags, char *const *argv,
				    char *const *environment)
{
	posix_spawnattr_t attributes;
	sigset_t signals;
	int err;

	posix_spawnattr_init(&attributes);
	sigfillset(&signals);
	posix_spawnattr_setsigdefault(&attributes, &signals);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | flags);
	err = posix_spawnp(pid, program, files, &attributes, argv, environment);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(files);
	return err;
}

#endif /* KT_DETACH_H */
