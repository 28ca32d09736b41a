// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktrigctl job list and job plugins. */
#include <stdlib.h>

#include "../output/format.h"
#include "../output/table.h"
#include "../when.h"
#include "job.h"

#define STRIP_MAX 32

static void outcome_cells(struct libscols_table *table, const json_t *recent)
{
	const struct outcome_look *last = NULL;
	char strip[STRIP_MAX + 1] = "";

	for (size_t i = 0; i < json_array_size(recent) && i < STRIP_MAX; i++) {
		last = outcome_look(
			json_string_value(json_array_get(recent, i)));
		strip[i] = last->mark;
	}
	table_cell(table, "%s", strip);
	table_cell(table, "%s", last && last->name ? last->name : "-");
	if (last)
		table_colour(table, last->colour);
}

/* In the table, a narrow terminal would cut this off. */
static void report_disagreements(const json_t *jobs)
{
	json_t *job;
	size_t i;

	json_array_foreach(jobs, i, job)
		if (json_object_get(job, "disagree"))
			report("%s: %s", text_of(job, "name"),
			       text_of(job, "status"));
}

static void print_jobs(const json_t *jobs)
{
	struct libscols_table *table =
		table_new("NAME,STATE,SCHEDULE,NEXT,RECENT,LAST,~ACTION");
	struct ktrigger_zone *zone = parse_zone(NULL);
	json_t *job;
	size_t i;

	json_array_foreach(jobs, i, job) {
		const char *owner = text_of(job, "owner_name");
		char *action = action_text(text_of(job, "command"),
					   text_of(job, "plugin"));
		const char *status = text_of(job, "status");
		char *next = next_text(job, zone, true);

		table_cell(table, "%s%s%s", owner, *owner ? "/" : "",
			   text_of(job, "name"));
		table_cell(table, "%s", text_of(job, "state"));
		table_cell(table, "%s", text_of(job, "schedule"));
		table_cell(table, "%s", next);
		outcome_cells(table, json_object_get(job, "recent"));
		table_cell(table, "%s%s%s", action,
			   *action && *status ? ": " : "", status);
		free(action);
		free(next);
	}
	table_print(table);
	report_disagreements(jobs);
	ktrigger_zone_close(zone);
}

static void print_plugin(const json_t *plugin)
{
	struct libscols_table *table = table_new("PARAMETER,DEFAULT,MEANING");
	bool schedule = json_is_true(json_object_get(plugin, "schedule"));
	bool action = json_is_true(json_object_get(plugin, "action"));
	char *name = safe_text(text_of(plugin, "name"));
	char *path = safe_text(text_of(plugin, "path"));
	char *words = safe_text(text_of(
		plugin, *text_of(plugin, "error") ? "error" : "summary"));
	json_t *parameter;
	size_t i;

	printf("%s%s%s (%s%s%s): %s\n", colour(stdout, BOLD), name,
	       colour(stdout, PLAIN), schedule ? "schedule, " : "",
	       action ? "action, " : "", path, words);
	json_array_foreach(json_object_get(plugin, "parameters"), i,
			   parameter) {
		table_cell(table, "%s", text_of(parameter, "name"));
		table_cell(table, "%s",
			   json_is_true(
				   json_object_get(parameter, "required")) ?
				   "(required)" :
				   text_of(parameter, "default"));
		table_cell(table, "%s", text_of(parameter, "help"));
	}
	table_print(table);
	free(words);
	free(path);
	free(name);
}

static void print_plugins(const json_t *plugins)
{
	json_t *plugin;
	size_t i;

	json_array_foreach(plugins, i, plugin) {
		if (i)
			putchar('\n');
		print_plugin(plugin);
	}
}

static int list(struct call *call, const char *kind, const char *none,
		void (*print)(const json_t *items))
{
	json_t *items = must(json_array()), *result;

	no_options(call);
	expect_operands(call, "");
	result = ask_daemon(call, job_request(kind, NULL),
			    call->json ? print_item : keep_item, items);
	if (json_array_size(items))
		print(items);
	else if (!call->json)
		puts(none);
	if (!call->json && number_of(result, "bad_files"))
		report("some files had errors, so jobs may be missing or out of date; 'ktrigctl job reload' shows them");
	json_decref(result);
	json_decref(items);
	return EXIT_SUCCESS;
}

static int run_list(struct call *call)
{
	return list(call, "list", "No jobs.", print_jobs);
}

static int run_plugins(struct call *call)
{
	return list(call, "plugins", "No plugins.", print_plugins);
}

const struct command job_list_command = {
	.name = "job list",
	.summary = "Show jobs, their next runs and recent outcomes",
	.help = "RECENT has a mark for each of the last ten records, oldest first:\n"
		"  . ok      > running   F failed   T timeout  I interrupted\n"
		"  M missed  O overlap   R replaced P paused\n"
		"  e elsewhere in the cluster       U unclaimed\n",
	.remote = true,
	.run = run_list,
};

const struct command job_plugins_command = {
	.name = "job plugins",
	.summary = "Show the plugins and their parameters",
	.remote = true,
	.run = run_plugins,
};
