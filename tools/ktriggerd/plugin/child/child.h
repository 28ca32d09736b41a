/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The host process: the only place where plugin code runs. */
#ifndef KTRIGGERD_PLUGIN_CHILD_H
#define KTRIGGERD_PLUGIN_CHILD_H

#include <ktrigger/plugin.h>
#include <stddef.h>

#include "../wire.h"

/* A list of strings. Unless it is empty, @items ends with NULL. */
struct strings {
	const char **items;
	size_t count;
};

/* What the daemon has said before its first request. */
struct setup {
	const char *name;
	const char *zone;
	const char *paths[ROLE_COUNT];
	struct strings parameters[ROLE_COUNT];
	struct strings folders;
};

/* Wait for a message, and return its text to be freed. Exits if none can come. */
char *child_receive(struct wire_header *header);

/* From any thread. @text may be NULL. */
void child_send(struct wire_header header, const char *text);

/* Tell the daemon why, and exit. */
_Noreturn void child_fail(const char *format, ...)
	__attribute__((format(printf, 1, 2)));

/*
 * Load the memfd @copy. Unless it is sealed, first fill it from @path, which must
 * be root's or the user's own.
 */
int child_load(const struct ktrigger_plugin **plugin, const char *path,
	       int copy, struct ktrigger_error *error);

/* The things that a host can be for. */
void child_serve(const struct setup *setup);
void child_try(const struct setup *setup);
void child_list(const struct setup *setup);

#endif /* KTRIGGERD_PLUGIN_CHILD_H */
