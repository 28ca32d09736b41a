// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktrigctl job add. */
#include <stdlib.h>
#include <string.h>

#include "../../jobfiles/jobfiles.h"
#include "../when.h"
#include "job.h"
#include "job_keys.h"

static void set_key(json_t *keys, const char *key, const char *value)
{
	struct ktrigger_error error;

	if (kt_keys_set(keys, key, value, &error))
		fail_with(&error);
}

/* @names ends with NULL. */
static bool has_any(json_t *keys, const char *const *names)
{
	while (*names && !kt_keys_get(keys, *names))
		names++;
	return *names;
}

/* A bad value is left for the daemon to refuse. */
static bool is_for_cluster(json_t *keys)
{
	bool cluster = false;

	job_parse_boolean(kt_keys_get(keys, "cluster") ?: "", &cluster, NULL);
	return cluster;
}

/* Kept as a local time, it stays right if the zone's rules are changed. */
static void set_at(json_t *keys, const struct when *when)
{
	char text[KTRIGGER_TIME_SIZE];
	struct tm local;
	uint64_t back;

	ktrigger_zone_to_local(when->zone, when->time / KTRIGGER_SECOND,
			       &local);
	strftime(text, sizeof(text), "%F %T", &local);
	if (!job_time_is_local(when->text.at) ||
	    ktrigger_time_parse(text, when->zone, 0, &back, NULL) ||
	    back != when->time)
		ktrigger_time_format_ns(text, when->time);
	set_key(keys, "at", text);
}

/* The daemon's zone may be another, so the job is given this machine's. */
static void set_when(json_t *keys, struct when *when, const struct call *call)
{
	static const char *const zoned[] = { "at", "cron", "pluginName",
					     "schedule", NULL };
	const char *cron = when->text.cron;
	const char *zone = kt_keys_get(keys, "zone");

	set_key(keys, "zone", when->text.zone);
	set_key(keys, "cron", cron);
	set_key(keys, "every", when->text.every);
	if (zone && (when->text.at || cron))
		when->text.zone = zone;
	if (when_given(when) && (!cron || strcasecmp(cron, "@reboot")))
		when_parse(when, call);

	if (when->zone || !(when->text.at || has_any(keys, zoned)))
		return;
	when->zone = parse_zone(NULL);
	if (!kt_keys_get(keys, "zone"))
		set_key(keys, "zone", ktrigger_zone_name(when->zone));
}

static bool clocks_agree(struct ktrigger_client *client)
{
	struct ktrigger_server_clock clock;
	struct ktrigger_error error;

	if (ktrigger_client_clock(client, &clock, &error))
		fail("%s", error.message);
	return clock.agrees;
}

/* Last of all, so that the time that connecting took is part of a delay. */
static void set_start(json_t *request, const struct when *when,
		      struct ktrigger_client *client, uint64_t began)
{
	json_t *keys = json_object_get(request, "keys");
	uint64_t spent = read_clock(CLOCK_BOOTTIME) - began;
	int64_t left = when->delay > spent ? when->delay - spent : 0;

	/* A cluster's machines must all have the same slots. */
	if (when->text.at && (is_for_cluster(keys) || clocks_agree(client))) {
		set_at(keys, when);
		return;
	}
	if (when->text.at)
		left = when->time - read_clock(CLOCK_REALTIME);
	json_object_set_new(request, "in_ns", json_integer(left));
}

/* The daemon would say the same, but in the words of a job file. */
static void check_complete(json_t *keys, const struct when *when,
			   const struct call *call)
{
	static const char *const whens[] = { "at", "cron", "every", "schedule",
					     NULL };
	static const char *const whats[] = { "argv.0", "command", "pluginName",
					     NULL };

	if (!when_given(when) && !has_any(keys, whens))
		bad_usage(call,
			  "say when, as with --in, --at, --every or --cron");
	if (!has_any(keys, whats))
		bad_usage(call, "say what to run, after --");
}

static void print_added(const json_t *job)
{
	struct ktrigger_zone *zone = parse_zone(NULL);
	char *next = next_text(job, zone, false);

	if (time_of(job, "next"))
		printf("Next run: %s\n", next);
	else if (json_array_size(json_object_get(job, "recent")))
		puts("Its time has come, so it runs now.");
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
	uint64_t began = read_clock(CLOCK_BOOTTIME);
	struct ktrigger_client *client;
	struct ktrigger_error error;
	struct when when = {};
	int option;

	while ((option = next_option(call, options))) {
		if (option == 'p')
			set_key(keys, "schedule", optarg);
		else if (option != 's')
			when_option(&when, call, option);
		else if (kt_keys_set_pair(keys, "", optarg, &error))
			fail_with(&error);
	}
	if (kt_keys_set_argv(keys, (const char **)take_command_line(call),
			     &error))
		fail_with(&error);
	expect_operands(call, "NAME");
	set_when(keys, &when, call);
	check_complete(keys, &when, call);

	request = job_request("add", call->operands[0]);
	json_object_set_new(request, "keys", keys);
	client = connect_daemon(call);
	if (when.text.in || when.text.at)
		set_start(request, &when, client, began);
	when_release(&when);
	job = ask_and_close(client, request, NULL, NULL);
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
	.summary = "Add a job that lasts until it is removed",
	.help = "COMMAND runs with no shell, in its user's home folder. --set takes any key\n"
		"of a job file, such as timeout=10m, overlap=queue or pluginName=counter.\n"
		"\n" WHEN_HELP CRON_HELP,
	.remote = true,
	.run = run,
};
