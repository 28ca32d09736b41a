// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A schedule and an action, as the keys of a job. */
#include <errno.h>
#include <ktrigger/calendar.h>

#include "../scheduler/timing.h"
#include "client.h"
#include "job_keys.h"

/* It marks a schedule as a plugin's, and has no time for a local scheduler. */
static uint64_t on_the_server(void *plugin, uint64_t after)
{
	(void)plugin;
	(void)after;
	return 0;
}

void ktrigger_client_plugin_schedule(
	const struct ktrigger_server_plugin *plugin,
	struct ktrigger_schedule *schedule)
{
	*schedule = (struct ktrigger_schedule){ .calendar = on_the_server,
						.data = (void *)plugin };
}

static int set_pairs(json_t *keys, const char *prefix, const char *const *pairs,
		     struct ktrigger_error *error)
{
	int err = 0;

	for (; !err && pairs && *pairs; pairs++)
		err = kt_keys_set_pair(keys, prefix, *pairs, error);
	return err;
}

static int set_action(json_t *keys, const struct ktrigger_server_action *action,
		      struct ktrigger_error *error)
{
	int err = kt_keys_set(keys, "command", action->command, error);

	err = err ?: kt_keys_set_argv(keys, action->argv, error);
	err = err   ?:
		      kt_keys_set(keys, "pluginName", action->plugin.name,
				  error);
	err = err ?: set_pairs(keys, "", action->plugin.parameters, error);
	err = err ?: set_pairs(keys, "", action->keys, error);
	if (err || kt_keys_get(keys, "catchup"))
		return err;
	return kt_keys_set(keys, "catchup", "once", error);
}

static int check(const struct ktrigger_schedule *schedule,
		 struct ktrigger_error *error)
{
	bool by_calendar = schedule->cron || schedule->calendar;

	if (schedule->interval ||
	    (schedule->calendar && schedule->calendar != on_the_server))
		return kt_fail(
			error, -EOPNOTSUPP,
			"a callback cannot run on the server; make it a plugin");
	if (by_calendar && (schedule->at || schedule->delay))
		return kt_fail(
			error, -EOPNOTSUPP,
			"on the server, cron and plugins start at once; give no delay or time");
	if (schedule->zone && !by_calendar)
		return kt_fail(error, -EINVAL,
			       "a zone needs a cron expression or a plugin");
	return kt_check_times(schedule, error);
}

static int set_number(json_t *request, const char *member, int64_t value,
		      struct ktrigger_error *error)
{
	if (json_object_set_new(request, member, json_integer(value)))
		return kt_fail(error, -ENOMEM, "out of memory");
	return 0;
}

static int set_start(struct ktrigger_client *client, json_t *request,
		     const struct ktrigger_schedule *schedule,
		     struct ktrigger_error *error)
{
	char text[KTRIGGER_TIME_SIZE];
	int err;

	if (!schedule->at)
		return set_number(request, "in_ns", schedule->delay, error);
	err = kt_compare_clocks(client, error);
	if (err)
		return err;
	if (!client->clocks_agree)
		return set_number(request, "in_ns",
				  schedule->at - ktrigger_realtime(), error);
	ktrigger_time_format_ns(text, schedule->at);
	return kt_keys_set(json_object_get(request, "keys"), "at", text, error);
}

static int set_repetition(json_t *request,
			  const struct ktrigger_schedule *schedule,
			  struct ktrigger_error *error)
{
	const struct ktrigger_server_plugin *plugin = schedule->data;
	json_t *keys = json_object_get(request, "keys");
	char period[KTRIGGER_TIME_SIZE];
	int err = kt_keys_set(keys, "cron", schedule->cron, error);

	if (!err && schedule->period) {
		ktrigger_duration_format(period, schedule->period);
		err = kt_keys_set(keys, "every", period, error);
	}
	if (!err && schedule->rest)
		err = set_number(request, "rest_ns", schedule->rest, error);
	if (err || !schedule->calendar)
		return err;
	err = kt_keys_set(keys, "schedule", plugin->name, error);
	return err ?: set_pairs(keys, "schedule.", plugin->parameters, error);
}

static int set_own_zone(json_t *keys, struct ktrigger_error *error)
{
	struct ktrigger_zone *zone;
	int err;

	if (kt_keys_get(keys, "zone"))
		return 0;
	err = ktrigger_zone_open(&zone, NULL, error);
	if (err)
		return err;
	err = kt_keys_set(keys, "zone", ktrigger_zone_name(zone), error);
	ktrigger_zone_close(zone);
	return err;
}

int kt_define(struct ktrigger_client *client, json_t *request,
	      const struct ktrigger_schedule *schedule,
	      const struct ktrigger_server_action *action,
	      struct ktrigger_error *error)
{
	bool by_calendar = schedule->cron || schedule->calendar;
	json_t *keys = json_object_get(request, "keys");
	int err = check(schedule, error);

	err = err ?: set_action(keys, action, error);
	err = err ?: set_repetition(request, schedule, error);
	err = err ?: kt_keys_set(keys, "zone", schedule->zone, error);
	if (!err && (by_calendar || action->plugin.name))
		err = set_own_zone(keys, error);
	if (!err && !by_calendar)
		err = set_start(client, request, schedule, error);
	return err;
}
