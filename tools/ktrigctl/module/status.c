// SPDX-License-Identifier: GPL-2.0 OR MIT
/* status: which engine a program would get, and the module's limits. */
#include <glob.h>
#include <stdlib.h>

#include "../named/counters.h"
#include "../named/named.h"
#include "../output/format.h"
#include "../output/table.h"
#include "module.h"

/* The module's parameters, by name. */
static json_t *read_limits(void)
{
	json_t *limits = must(json_object());
	glob_t files;

	if (glob(MODULE_FOLDER "/parameters/*", 0, NULL, &files))
		return limits;
	for (size_t i = 0; i < files.gl_pathc; i++) {
		char *text = read_attribute(files.gl_pathv[i]);
		uint64_t value;

		if (text && read_number(text, &value))
			json_object_set_new(limits, basename(files.gl_pathv[i]),
					    json_integer(value > INT64_MAX ?
								 INT64_MAX :
								 value));
		free(text);
	}
	globfree(&files);
	return limits;
}

/* Each limit has three parameters, named like user_triggers. */
static void print_limits(const json_t *limits)
{
	static const struct {
		const char *name, *unit;
	} kinds[] = {
		{ "triggers", "" },
		{ "schedules", "" },
		{ "rate", " (signals a second)" },
		{ "memory", " (MiB)" },
	};
	static const char *const holders[] = { "user", "root", "total" };
	struct libscols_table *table =
		table_new("LIMIT,>EACH USER,>ROOT,>ALL BUT ROOT");

	putchar('\n');
	for (size_t kind = 0; kind < ARRAY_SIZE(kinds); kind++) {
		table_cell(table, "%s%s", kinds[kind].name, kinds[kind].unit);
		for (size_t holder = 0; holder < ARRAY_SIZE(holders);
		     holder++) {
			char *name = formatted("%s_%s", holders[holder],
					       kinds[kind].name);
			uint64_t value = json_integer_value(
				json_object_get(limits, name));

			table_cell(table, "%s", grouped(value).text);
			free(name);
		}
	}
	table_print(table);
}

static void show_engine(bool json)
{
	struct ktrigger_config config = { .clock = CLOCK_BOOTTIME };
	struct ktrigger_error error;
	const char *engine, *reason;
	struct ktrigger *handle;
	json_t *limits;
	char *version;

	if (ktrigger_create(&handle, &config, KTRIGGER_ENGINE_AUTO, &error))
		fail_with(&error);
	engine = ktrigger_engine(handle) == KTRIGGER_ENGINE_KERNEL ? "kernel" :
								     "process";
	reason = ktrigger_engine_reason(handle);
	version = read_attribute(MODULE_FOLDER "/version");
	limits = read_limits();

	if (json) {
		print_json(json_pack("{ss so ss so sO}", "engine", engine,
				     "reason", json_text(reason), "version",
				     KTRIGGER_VERSION, "module",
				     json_text(version), "limits", limits));
	} else {
		print_field("Engine", "%s", engine);
		print_field("Reason", "%s", reason);
		print_field("ktrigctl", "%s", KTRIGGER_VERSION);
		print_field("Module", "%s", version ?: "not loaded");
		if (json_object_size(limits))
			print_limits(limits);
	}
	json_decref(limits);
	free(version);
	ktrigger_close(handle);
}

static int status(struct call *call)
{
	no_options(call);
	expect_operands(call, "[NAME]");
	if (call->count)
		show_counters(call->operands[0], call->json);
	else
		show_engine(call->json);
	return EXIT_SUCCESS;
}

const struct command status_command = {
	.name = "status",
	.usage = "[NAME]",
	.summary = "Show the engine and the limits, or a schedule's counters",
	.help = NAME_HELP,
	.run = status,
};
