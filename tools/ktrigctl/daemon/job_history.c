// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktrigctl job history. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../output/format.h"
#include "../output/table.h"
#include "../when.h"
#include "job.h"

/* Records that are alike share a row, but for the latest few. */
#define FOLD_FROM 3
#define NEVER_FOLDED 5

#define LAST_LINE_MAX 200

struct view {
	struct libscols_table *table;
	struct ktrigger_zone *zone;
	const json_t *records;
	bool all;
};

static bool alike(const json_t *a, const json_t *b)
{
	static const char *const keys[] = { "outcome", "detail", "attempts",
					    "manual" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		json_t *left = json_object_get(a, keys[i]);
		json_t *right = json_object_get(b, keys[i]);

		if (left != right && !json_equal(left, right))
			return false;
	}
	return !number_of(a, "missed");
}

/* How many records, from @first on, the next row stands for. */
static size_t row_length(const struct view *view, size_t first)
{
	size_t size = json_array_size(view->records), end = first + 1;

	while (!view->all && end + NEVER_FOLDED < size &&
	       alike(json_array_get(view->records, first),
		     json_array_get(view->records, end)))
		end++;
	return end - first >= FOLD_FROM ? end - first : 1;
}

static void span_cell(const struct view *view, uint64_t from, uint64_t to)
{
	table_cell(view->table, "%s",
		   from && to >= from ? rough(to - from).text : "");
}

/* The last line of output usually says why a command failed. */
static void print_last_line(FILE *stream, const char *output)
{
	const char *end = output + strlen(output), *start;

	while (end > output && strchr(" \t\r\n", end[-1]))
		end--;
	for (start = end; start > output && start[-1] != '\n';)
		start--;
	if (start < end)
		fprintf(stream, ": %.*s",
			end - start < LAST_LINE_MAX ? (int)(end - start) :
						      LAST_LINE_MAX,
			start);
}

static const char *separator(FILE *stream)
{
	return ftell(stream) ? "; " : "";
}

static void detail_cell(const struct view *view, const json_t *record,
			const json_t *last, size_t length)
{
	uint64_t count = number_of(record, "missed") ?: (json_int_t)length;
	uint64_t until = time_of(last, "last") ?: time_of(last, "due");
	bool at_least = json_is_true(json_object_get(record, "at_least"));
	char time[KTRIGGER_TIME_SIZE], *text = NULL;
	size_t size;
	FILE *stream = must(open_memstream(&text, &size));

	fputs(text_of(record, "detail"), stream);
	if (ftell(stream))
		print_last_line(stream, text_of(last, "output"));
	if (number_of(record, "attempts") > 1)
		fprintf(stream, "%s%d attempts", separator(stream),
			(int)number_of(record, "attempts"));
	if (json_object_get(record, "manual"))
		fprintf(stream, "%srun by hand", separator(stream));
	if (count > 1)
		fprintf(stream, "%s%s%" PRIu64 " slots, up to %s",
			separator(stream), at_least ? "at least " : "", count,
			local_time(time, until, view->zone));
	fclose(stream);
	table_cell(view->table, "%s", text);
	free(text);
}

static void print_records(struct view *view)
{
	size_t size = json_array_size(view->records), length;
	char time[KTRIGGER_TIME_SIZE];

	view->table = table_new("DUE,OUTCOME,>LATE,>TOOK,DETAIL");
	for (size_t i = 0; i < size; i += length) {
		const json_t *record = json_array_get(view->records, i);
		const char *outcome = text_of(record, "outcome");
		uint64_t due = time_of(record, "due"), started;

		length = row_length(view, i);
		started = length == 1 ? time_of(record, "started") : 0;
		table_cell(view->table, "%s",
			   local_time(time, due, view->zone));
		table_cell(view->table, "%s", outcome);
		table_colour(view->table, outcome_look(outcome)->colour);
		span_cell(view, due, started);
		span_cell(view, started, time_of(record, "ended"));
		detail_cell(view, record,
			    json_array_get(view->records, i + length - 1),
			    length);
	}
	table_print(view->table);
}

static void print_given(const char *label, const char *text)
{
	if (*text)
		print_field(label, "%s", text);
}

static void print_summary(const struct view *view, const json_t *job)
{
	char *next = next_text(job, view->zone, false),
	     time[KTRIGGER_TIME_SIZE];
	char *action = action_text(text_of(job, "command"),
				   text_of(job, "plugin"));
	const char *zone = text_of(job, "zone");
	uint64_t since = time_of(job, "since");

	print_given("Job", text_of(job, "name"));
	print_given("File", text_of(job, "file"));
	print_given("Schedule", text_of(job, "schedule"));
	if (*zone && strcmp(zone, ktrigger_zone_name(view->zone)))
		print_field("Zone", "%s; the times below are in %s", zone,
			    ktrigger_zone_name(view->zone));
	print_given("Action", action);
	print_given("Since", since ? local_time(time, since, view->zone) : "");
	print_given("State", text_of(job, "state"));
	print_given("Status", text_of(job, "status"));
	print_given("Next", next);
	putchar('\n');
	free(action);
	free(next);
}

static void print_indented(char *line)
{
	while (line) {
		char *field = safe_text(strsep(&line, "\t"));

		printf("\t%s", field);
		free(field);
	}
	putchar('\n');
}

static void print_outputs(const struct view *view)
{
	char time[KTRIGGER_TIME_SIZE];
	json_t *record;
	size_t i;

	json_array_foreach(view->records, i, record) {
		char *output = must(strdup(text_of(record, "output")));

		if (*output)
			printf("\n%s%s%s\n", colour(stdout, BOLD),
			       local_time(time, time_of(record, "due"),
					  view->zone),
			       colour(stdout, PLAIN));
		for (char *rest = output; rest && *rest;)
			print_indented(strsep(&rest, "\n"));
		free(output);
	}
}

static int run(struct call *call)
{
	static const struct option options[] = { FLAG_OPTION("all", 'a'),
						 FLAG_OPTION("output", 'o'),
						 COMMON_OPTIONS };
	json_t *records = must(json_array()), *job;
	struct view view = { .records = records };
	bool outputs = false;
	int option;

	while ((option = next_option(call, options))) {
		view.all |= option == 'a';
		outputs |= option == 'o';
	}
	expect_operands(call, "NAME");
	job = ask_daemon(call, job_request("history", call->operands[0]),
			 call->json ? print_item : keep_item, records);

	if (!call->json) {
		view.zone = parse_zone(NULL);
		print_summary(&view, job);
		if (!strcmp(text_of(job, "state"), "disabled"))
			puts("It has no slots while it has enabled = false.");
		else if (!json_array_size(records))
			puts("No slot has come yet.");
		print_records(&view);
		if (outputs)
			print_outputs(&view);
		ktrigger_zone_close(view.zone);
	}
	json_decref(records);
	json_decref(job);
	return EXIT_SUCCESS;
}

const struct command job_history_command = {
	.name = "job history",
	.usage = "NAME [--all] [--output]",
	.summary = "Show what became of each of a job's slots",
	.help = "  --all     a row for every record, even where many are alike\n"
		"  --output  also the end of what each run printed\n"
		"\n" JOB_NAME_HELP,
	.remote = true,
	.run = run,
};
