// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktrigctl job add. */
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "when.h"

static void set_key(json_t *keys, const char *key, const char *value)
{
	if (json_object_get(keys, key))
		bad_value("%s is given twice", key);
	if (json_object_set_new(keys, key, json_string(value)))
		bad_value("%s: a job's keys and values must be UTF-8", key);
}

static void set_pair(json_t *keys, const char *pair)
{
	const char *equals = strchr(pair, '=');
	char *key;

	if (!equals || equals == pair)
		bad_value("--set takes KEY=VALUE, not \"%s\"", pair);
	key = must(strndup(pair, equals - pair));
	set_key(keys, key, equals + 1);
	free(key);
}

/* Times and zones are settled here, as the daemon's zone may be another. */
static void set_when(json_t *keys, struct when *when, const struct call *call)
{
	bool reboot = when->text.cron &&
		      !strcasecmp(when->text.cron, "@reboot");
	char time[KTRIGGER_TIME_SIZE];

	if (!when->text.zone && (when->text.at || when->text.cron))
		when->text.zone =
			json_string_value(json_object_get(keys, "zone"));
	if (!reboot)
		when_parse(when, call);
	if (when->text.cron)
		set_key(keys, "cron", when->text.cron);
	if (when->text.every)
		set_key(keys, "every", when->text.every);
	if (when->text.in)
		when->time = clock_now(CLOCK_REALTIME) + when->delay;
	if (when->text.in || when->text.at) {
		ktrigger_time_format_ns(time, when->time);
		set_key(keys, "at", time);
	}
	if (when->cron && when->text.zone != text_of(keys, "zone"))
		set_key(keys, "zone",
			ktrigger_zone_name(ktrigger_cron_zone(when->cron)));
	when_release(when);
}

static void set_arguments(json_t *keys, char **argv)
{
	char key[32];

	for (int i = 0; argv && argv[i]; i++) {
		snprintf(key, sizeof(key), "argv.%d", i);
		set_key(keys, key, argv[i]);
	}
}

static void print_added(const json_t *job)
{
	struct ktrigger_zone *zone = parse_zone(NULL);
	char *next = next_text(job, zone);

	if (time_of(job, "next"))
		printf("Next run: %s\n", next);
	free(next);
	ktrigger_zone_close(zone);
}

static int run(struct call *call)
{
	static const struct option options[] = { WHEN_OPTIONS, CRON_OPTION,
						 VALUE_OPTION("schedule", 'p'),
						 VALUE_OPTION("set", 's'),
						 COMMON_OPTIONS };
	json_t *keys = must(json_object()), *request, *job;
	struct when when = {};
	int option;

	while ((option = next_option(call, options))) {
		if (option == 'p')
			set_key(keys, "schedule", optarg);
		else if (option == 's')
			set_pair(keys, optarg);
		else
			when_option(&when, call, option);
	}
	set_arguments(keys, take_command_line(call));
	expect_operands(call, "NAME");
	if (when_given(&when))
		set_when(keys, &when, call);
	else if (when.text.zone)
		set_key(keys, "zone", when.text.zone);

	request = job_request("add", call->operands[0]);
	json_object_set_new(request, "keys", keys);
	job = ask_daemon(call, request, NULL, NULL);
	if (call->json)
		print_item(job, NULL);
	else
		print_added(job);
	json_decref(job);
	return EXIT_SUCCESS;
}

const struct command job_add_command = {
	.name = "job add",
	.usage = "NAME WHEN [--set KEY=VALUE]... [-- COMMAND...]\n"
		 "NAME --schedule PLUGIN [--set KEY=VALUE]... [-- COMMAND...]",
	.summary = "add a job that lasts until it is removed",
	.help = "COMMAND runs with no shell, in its user's home folder. --set takes any key\n"
		"of a job file, such as timeout=10m, overlap=queue or pluginName=counter.\n"
		"\n" WHEN_HELP CRON_HELP,
	.run = run,
};
