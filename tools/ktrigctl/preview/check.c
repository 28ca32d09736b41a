// SPDX-License-Identifier: GPL-2.0 OR MIT
/* check: read job files as ktriggerd would, and say what they mean. */
#include <ktrigger/calendar.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../../jobfiles/jobfiles.h"
#include "../command.h"
#include "../output/format.h"
#include "../output/owners.h"
#include "../output/table.h"

struct check {
	struct job_reader reader;
	const char *plugins;
	struct libscols_table *table; /* NULL for JSON */
	uint64_t now;

	/* The last user looked up: jobs come in runs, and NSS can be slow. */
	char *user;
	bool user_exists;
};

static bool user_exists(struct check *check, const char *user)
{
	if (!check->user || strcmp(check->user, user) != 0) {
		free(check->user);
		check->user = must(strdup(user));
		check->user_exists = getpwnam(user);
	}
	return check->user_exists;
}

/* These are only notices, as the file may be meant for another machine. */
static void look_for_parts(struct check *check, const struct job_file *file,
			   const struct job_def *def, const char *user)
{
	const char *const plugins[] = { def->schedule_plugin,
					def->action_plugin };
	struct ktrigger_error error;
	char *path;
	size_t i;

	if (!user_exists(check, user))
		report("%s:%u: notice: job %s: there is no user '%s' here",
		       file->label, def->line, def->name, user);
	for (i = 0; i < ARRAY_SIZE(plugins); i++) {
		if (!plugins[i])
			continue;
		if (job_plugin_find(&path, def, plugins[i], check->plugins,
				    &error))
			report("%s:%u: notice: job %s: %s", file->label,
			       def->line, def->name, error.message);
		else
			free(path);
	}
}

static void add_row(struct check *check, const struct job_def *def,
		    const char *user, const char *schedule, const char *command,
		    uint64_t next)
{
	char *action = action_text(command, def->action_plugin);
	char time[KTRIGGER_TIME_SIZE];
	const char *when = time;

	ktrigger_time_format(time, (int64_t)(next / KTRIGGER_SECOND),
			     job_def_zone(def));
	if (!def->enabled)
		when = "disabled";
	else if (def->when == JOB_WHEN_REBOOT)
		when = "at boot";
	else if (def->when == JOB_WHEN_PLUGIN)
		when = "up to the plugin";
	else if (!next)
		when = "never again";

	table_cell(check->table, "%s", def->name);
	table_cell(check->table, "%s", schedule);
	table_cell(check->table, "%s", user);
	table_cell(check->table, "%s", when);
	if (when != time)
		table_colour(check->table, DIM);
	table_cell(check->table, "%s", action);
	free(action);
}

static void print_job(const struct job_file *file, const struct job_def *def,
		      const char *user, const char *schedule,
		      const char *command, uint64_t next)
{
	char time[KTRIGGER_TIME_SIZE];

	if (next % KTRIGGER_SECOND)
		ktrigger_time_format_ns(time, next);
	else
		ktrigger_time_format(time, (int64_t)(next / KTRIGGER_SECOND),
				     NULL);
	print_json(json_pack("{so,so,so,so,so,so,so,so,sb,so,sI}", "name",
			     json_text(def->name), "schedule",
			     json_text(schedule), "user", json_text(user),
			     "command", json_text(command), "next",
			     json_text(next ? time : NULL), "zone",
			     json_text(ktrigger_zone_name(job_def_zone(def))),
			     "plugin", json_text(def->action_plugin), "stdin",
			     json_text(def->input), "enabled", def->enabled,
			     "file", json_text(file->label), "line",
			     (json_int_t)def->line));
}

static void show_job(struct check *check, const struct job_file *file,
		     const struct job_def *def)
{
	const char *user = def->user ?: user_name(def->owner);
	uint64_t origin = def->cluster ? 0 : check->now;
	uint64_t next = job_def_next(def, origin, check->now);
	char *schedule = must(job_def_schedule_text(def));
	char *command = def->action_plugin ? NULL :
					     must(job_def_command_text(def));

	look_for_parts(check, file, def, user);
	if (check->table)
		add_row(check, def, user, schedule, command, next);
	else
		print_job(file, def, user, schedule, command, next);
	free(schedule);
	free(command);
}

/* Returns the number of errors. */
static size_t check_path(struct check *check, const char *path)
{
	const struct job_file *file;
	struct job_file *files;
	size_t i, errors = 0;

	if (job_files_read(&files, path, &check->reader))
		fail("out of memory");
	for (file = files; file; file = file->next) {
		const struct job_diagnostic *said = file->diagnostics;

		for (i = 0; i < file->diagnostic_count; i++)
			report_in_file(file->label, said[i].line, said[i].error,
				       said[i].message);
		if (!file->job_count && !file->diagnostic_count)
			report_in_file(file->label, 0, false,
				       "it holds no jobs");
		for (i = 0; i < file->job_count; i++)
			show_job(check, file, file->jobs[i]);
		errors += file->error_count;
	}
	job_files_free(files);
	return errors;
}

static void read_options(struct call *call, struct check *check)
{
	static const struct option options[] = {
		FLAG_OPTION("crontab", 'c'),
		FLAG_OPTION("user-crontab", 'u'),
		VALUE_OPTION("plugins", 'p'),
		COMMON_OPTIONS,
	};
	int option;

	while ((option = next_option(call, options))) {
		if (option == 'p')
			keep_once(&check->plugins, call, "plugins");
		else if (check->reader.format != JOB_FORMAT_KEYS)
			bad_usage(call,
				  "give --crontab or --user-crontab once");
		else if (option == 'c')
			check->reader.format = JOB_FORMAT_CRONTAB;
		else
			check->reader.format = JOB_FORMAT_USER_CRONTAB;
	}
	expect_operands(call, "FILE...");
	check->plugins = check->plugins ?: JOB_PLUGIN_FOLDER;
}

static int run_check(struct call *call)
{
	struct check check = {
		.reader.inspect = true,
		.now = time(NULL) * KTRIGGER_SECOND,
	};
	size_t errors = 0;
	int i;

	read_options(call, &check);
	check.reader.zones = must(job_zones_new());
	if (!call->json)
		check.table = table_new("NAME,SCHEDULE,USER,NEXT,~ACTION");
	for (i = 0; i < call->count; i++)
		errors += check_path(&check, call->operands[i]);
	if (check.table)
		table_print(check.table);

	job_zones_free(check.reader.zones);
	free(check.user);
	return errors ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command check_command = {
	.name = "check",
	.usage = "[--crontab | --user-crontab] [--plugins DIR] FILE...",
	.summary = "Read job files as ktriggerd would, and list their jobs",
	.help = "A FILE may be a folder. Nothing is run, and no plugin is loaded.\n"
		"Errors make the exit status 1; notices do not.\n"
		"\n"
		"  --crontab       system crontabs, with a column for the user\n"
		"  --user-crontab  crontabs without that column\n"
		"  --plugins DIR   where to look for plugins, as for ktriggerd\n",
	.run = run_check,
};
