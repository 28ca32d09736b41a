/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Servers, and a folder for their files. Neither outlives the program. */
#ifndef BENCH_SERVERS_H
#define BENCH_SERVERS_H

#include <sys/types.h>

#define KTRIGGERD "build/bin/ktriggerd"

/* Make the folder in @parent, which decides what disk it is on. */
void scratch_create(const char *parent);
void scratch_remove(void);

/* A path in the folder. It is never freed. */
const char *in_scratch(const char *format, ...)
	__attribute__((format(printf, 1, 2)));

pid_t server_start(const char *const *argv);
void server_stop(pid_t server);

#endif /* BENCH_SERVERS_H */
