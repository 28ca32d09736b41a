// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * add --file, which adds every line or none. The triggers are first added idle,
 * so that none can fire while they may still have to be taken back. Then they
 * are armed by moves, which cannot fail.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "../output/format.h"
#include "../output/progress.h"
#include "../signals.h"
#include "import.h"
#include "named.h"

#define BATCH 512

void print_id(uint64_t id, uint64_t cookie, bool json)
{
	char text[LINE_SIZE], *end;

	if (json)
		end = put_text(put_json_trigger(text, id, cookie), "}\n");
	else
		end = put_text(put_number(text, id), "\n");
	print_line(text, end);
}

static int add_idle(const struct named *named, struct trigger_file *file)
{
	struct ktrigger_add triggers[BATCH] = {};
	uint64_t ids[BATCH];
	int code = 0;

	for (size_t done = 0; done < file->count && !code; done += BATCH) {
		size_t count = MIN(BATCH, file->count - done);
		struct line *lines = file->lines + done;

		show_progress("Adding", done, file->count);
		for (size_t i = 0; i < count; i++) {
			triggers[i].cookie = lines[i].cookie;
			triggers[i].flags = KTRIGGER_IDLE;
		}
		code = ktrigger_add(named->handle, triggers, count, ids, NULL);
		for (size_t i = 0; i < count; i++)
			lines[i].id = ids[i];
		if (!code && signal_is_held())
			code = -EINTR;
	}
	return code;
}

static void take_back(const struct named *named,
		      const struct trigger_file *file)
{
	uint64_t ids[BATCH];

	for (size_t next = 0; next < file->count;) {
		size_t count = 0;

		for (; next < file->count && count < BATCH; next++) {
			if (file->lines[next].id)
				ids[count++] = file->lines[next].id;
		}
		if (count)
			ktrigger_cancel(named->handle, ids, count, NULL);
	}
}

static int arm(const struct named *named, const struct trigger_file *file,
	       uint64_t start)
{
	int64_t offset = named_clock_offset(named);
	struct ktrigger_move moves[BATCH] = {};

	for (size_t done = 0; done < file->count; done += BATCH) {
		size_t count = MIN(BATCH, file->count - done);
		const struct line *line = file->lines + done;
		int code;

		show_progress("Arming", done, file->count);
		for (size_t i = 0; i < count; i++, line++) {
			moves[i].id = line->id;
			moves[i].deadline = deadline_at(line->time,
							line->relative ?
								(int64_t)start :
								offset);
		}
		/* Others may already cancel what they see listed. */
		code = ktrigger_move(named->handle, moves, count, NULL);
		if (code && code != -ENOENT)
			return code;
	}
	return 0;
}

static int add_all(const struct named *named, struct trigger_file *file)
{
	uint64_t start = ktrigger_now(named->handle);
	int code;

	if (file->longest > INT64_MAX - start) {
		end_progress();
		bad_value("%s: line %zu: %s; nothing was added", file->name,
			  file->longest_at, ktrigger_strerror(-ERANGE));
	}

	hold_signals();
	code = add_idle(named, file) ?: arm(named, file, start);
	end_progress();
	if (code) {
		take_back(named, file);
		report("%s: %s; nothing was added", named->name,
		       code == -EINTR ? "interrupted" : edit_failure(code));
	} else if (signal_is_held()) {
		report("%s: interrupted too late; every line was added",
		       named->name);
	}
	release_signals();
	return code;
}

static void print_result(const struct named *named,
			 const struct trigger_file *file, bool json)
{
	if (!json && isatty(STDOUT_FILENO)) {
		printf("Added %s trigger%s to %s.\n", grouped(file->count).text,
		       plural(file->count), named->name);
		return;
	}

	signal(SIGPIPE, SIG_IGN);
	for (size_t i = 0; i < file->count && !ferror_unlocked(stdout); i++)
		print_id(file->lines[i].id, file->lines[i].cookie, json);
	if (ferror(stdout) || fflush(stdout))
		fail("%s: every line was added, but the ids cannot be written: %s; see 'ktrigctl list %s'",
		     named->name, strerror(errno), named->name);
}

int import_file(const struct call *call, const char *path,
		const char *zone_name)
{
	struct ktrigger_zone *zone = NULL;
	struct trigger_file file;
	struct named named;
	int code;

	/* A fault in the system's zone is told by the first line to need it. */
	if (zone_name)
		zone = parse_zone(zone_name);
	else if (ktrigger_zone_open(&zone, NULL, NULL))
		zone = NULL;

	named_open(&named, call->operands[0], KTRIGGER_ACCESS_WRITE);
	named_refuse_signalling(&named);
	read_trigger_file(&file, path, zone);
	if (!file.count)
		report("%s holds no triggers", file.name);
	code = add_all(&named, &file);
	if (!code)
		print_result(&named, &file, call->json);

	free(file.lines);
	ktrigger_close(named.handle);
	ktrigger_zone_close(zone);
	return code ? EXIT_FAILURE : EXIT_SUCCESS;
}
