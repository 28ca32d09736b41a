/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* add --file: reading a file of triggers, and adding all of them or none. */
#ifndef KTRIGCTL_IMPORT_H
#define KTRIGCTL_IMPORT_H

#include <ktrigger/calendar.h>

#include "../command.h"

/**
 * struct line - a trigger to add
 * @time: a delay, or nanoseconds since 1970
 * @relative: which of the two
 * @cookie: its cookie
 * @id: zero until it is added
 */
struct line {
	uint64_t time : 63;
	uint64_t relative : 1;
	uint64_t cookie;
	uint64_t id;
};

/**
 * struct trigger_file - a file that has been read
 * @name: for messages
 * @lines: its triggers, to be freed
 * @count: how many
 * @longest: the longest delay among them
 * @longest_at: the line that has it
 */
struct trigger_file {
	const char *name;
	struct line *lines;
	size_t count;
	uint64_t longest;
	size_t longest_at;
};

/* Read all of @path, or exit with a message about its first bad line. */
void read_trigger_file(struct trigger_file *file, const char *path,
		       const struct ktrigger_zone *zone);

int import_file(const struct call *call, const char *path,
		const char *zone_name);

/* The line that add prints for a trigger. */
void print_id(uint64_t id, uint64_t cookie, bool json);

#endif /* KTRIGCTL_IMPORT_H */
