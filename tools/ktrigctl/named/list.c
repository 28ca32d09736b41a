// SPDX-License-Identifier: GPL-2.0 OR MIT
/* list: the named schedules, or the triggers of one. */
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "../output/format.h"
#include "../output/table.h"
#include "named.h"

#define BATCH 4096

/* As a deadline, this sorts idle triggers last. */
#define NEVER UINT64_MAX

/* A person should not be left wondering, and a script wants no line. */
static void say_empty(const char *what, bool json)
{
	if (!json && isatty(STDOUT_FILENO))
		printf("No %s.\n", what);
}

static void list_schedules(bool json)
{
	struct libscols_table *table =
		table_new("NAME,CLOCK,MODE,STATE,>LIVE,>FIRED,>MISSED,>MEMORY");
	struct ktrigger_status status = {};
	struct ktrigger_error error;
	bool any = false;
	int found;

	while ((found = ktrigger_next_schedule(&status, &error)) > 0) {
		any = true;
		if (json) {
			print_json(schedule_json(&status));
			continue;
		}
		table_cell(table, "%s", schedule_label(&status));
		table_cell(table, "%s", clock_name(status.config.clock));
		table_cell(table, "%04o", status.config.mode);
		table_cell(table, "%s", schedule_state(&status));
		if (status.config.flags & KTRIGGER_SCHEDULE_PAUSED)
			table_colour(table, YELLOW);
		table_cell(table, "%s", grouped(status.live).text);
		table_cell(table, "%s", grouped(status.fired).text);
		table_cell(table, "%s", grouped(status.missed).text);
		table_cell(table, "%s", byte_size(status.memory).text);
	}
	if (found)
		fail("%s", error.message);
	if (!any)
		say_empty("schedules", json);
	table_print(table);
}

static size_t fetch(const struct named *named, struct ktrigger_info **infos)
{
	size_t count = 0, room = 0;
	uint32_t cursor = 0;
	ssize_t got;

	*infos = NULL;
	do {
		if (count + BATCH > room) {
			room = MAX(2 * room, named->status.live + BATCH);
			*infos = must(
				reallocarray(*infos, room, sizeof(**infos)));
		}
		got = ktrigger_list(named->handle, &cursor, *infos + count,
				    BATCH);
		if (got < 0)
			fail("%s: %s", named->name, ktrigger_strerror(got));
		for (size_t end = count + got; count < end; count++) {
			if ((*infos)[count].flags & KTRIGGER_IDLE)
				(*infos)[count].due = NEVER;
		}
	} while (got);
	return count;
}

static bool before(const struct ktrigger_info *a, const struct ktrigger_info *b)
{
	return a->due < b->due || (a->due == b->due && a->id < b->id);
}

/* A quicksort in place: qsort() takes twice the time and 40% more memory. */
static void sort(struct ktrigger_info *first, size_t count)
{
	while (count > 1) {
		struct ktrigger_info pivot = first[random() % (count - 1)];
		size_t low = 0, high = count - 1;

		for (;; low++, high--) {
			struct ktrigger_info held;

			while (before(&first[low], &pivot))
				low++;
			while (before(&pivot, &first[high]))
				high--;
			if (low >= high)
				break;
			held = first[low];
			first[low] = first[high];
			first[high] = held;
		}
		sort(first, high + 1);
		first += high + 1;
		count -= high + 1;
	}
}

static char *put_json_info(char *end, const struct ktrigger_info *info,
			   clockid_t clock)
{
	end = put_json_trigger(end, info->id, info->cookie);
	if (info->due == NEVER) {
		end = put_text(end, ",\"due\":null");
	} else {
		end = put_due(put_text(end, ",\"due\":\""), info->due, clock);
		end = put_text(end, "\"");
	}
	if (info->period)
		end = put_number(put_text(end, ",\"period_ns\":"),
				 info->period);
	if (info->count)
		end = put_number(put_text(end, ",\"count\":"), info->count);
	return put_text(end, "}\n");
}

/*
 * The columns are laid out here, since libsmartcols would keep every cell of
 * a million rows in memory.
 */
struct layout {
	clockid_t clock;
	uint64_t now;
	int id, cookie, due;
};

#define IN_WIDTH 8

static void measure(struct layout *layout, const struct ktrigger_info *infos,
		    size_t count)
{
	uint64_t id = 0, cookie = 0, due = 0;
	char text[LINE_SIZE];

	for (size_t i = 0; i < count; i++) {
		id = MAX(id, infos[i].id);
		cookie = MAX(cookie, infos[i].cookie);
		if (infos[i].due != NEVER)
			due = infos[i].due;
	}
	layout->id = MAX(put_number(text, id) - text, 2);
	layout->cookie = MAX(put_number(text, cookie) - text, 6);
	layout->due = put_due(text, due, layout->clock) - text;
}

static char *put_time_left(char *end, uint64_t due, uint64_t now)
{
	if (due == NEVER)
		return put_text(end, "-");
	if (due < now)
		return put_rough(put_text(end, "-"), now - due);
	return put_rough(end, due - now);
}

static char *put_row(char *end, const struct ktrigger_info *info,
		     const struct layout *layout)
{
	end = put_padding(put_number(end, info->id), end, layout->id);
	end = put_padding(put_number(end, info->cookie), end, layout->cookie);
	end = put_padding(info->due == NEVER ?
				  put_text(end, "idle") :
				  put_due(end, info->due, layout->clock),
			  end, layout->due);
	end = put_padding(put_time_left(end, info->due, layout->now), end,
			  IN_WIDTH);
	if (!info->period)
		return put_text(end, "-\n");
	end += ktrigger_duration_format(end, info->period);
	if (info->count)
		end = put_text(put_number(put_text(end, " ("), info->count),
			       " left)");
	return put_text(end, "\n");
}

static void list_triggers(const char *name, bool json)
{
	struct ktrigger_info *infos;
	struct layout layout;
	struct named named;
	size_t count;

	named_open(&named, name, KTRIGGER_ACCESS_READ);
	count = fetch(&named, &infos);
	layout.clock = named.status.config.clock;
	layout.now = ktrigger_now(named.handle);
	/* A pager must not keep the module from being unloaded. */
	ktrigger_close(named.handle);

	sort(infos, count);
	measure(&layout, infos, count);
	if (!count)
		say_empty("triggers", json);
	else if (!json)
		printf("%s%-*s  %-*s  %-*s  %-*s  EVERY%s\n",
		       colour(stdout, BOLD), layout.id, "ID", layout.cookie,
		       "COOKIE", layout.due, "DUE", IN_WIDTH, "IN",
		       colour(stdout, PLAIN));
	for (size_t i = 0; i < count && !ferror_unlocked(stdout); i++) {
		char text[LINE_SIZE];

		print_line(text,
			   json ? put_json_info(text, &infos[i], layout.clock) :
				  put_row(text, &infos[i], &layout));
	}
	free(infos);
}

static int list(struct call *call)
{
	no_options(call);
	expect_operands(call, "[NAME]");
	if (call->count)
		list_triggers(call->operands[0], call->json);
	else
		list_schedules(call->json);
	return EXIT_SUCCESS;
}

const struct command list_command = {
	.name = "list",
	.usage = "[NAME]",
	.summary = "List the schedules, or one's triggers in due order",
	.help = NAME_HELP,
	.run = list,
};
