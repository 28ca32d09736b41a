// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the "job" commands share: asking the daemon, and showing its words. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "../output/format.h"
#include "../when.h"
#include "job.h"

#define SKEW_WORTH_A_WORD ((int64_t)(5 * KTRIGGER_SECOND))

#define NEAR (5 * KTRIGGER_DAY)

/* The daemon's time, as of its last answer. */
static uint64_t daemon_time;

json_t *job_request(const char *kind, const char *name)
{
	json_t *request = must(json_pack("{ss}", "request", kind));
	const char *slash = name ? strchr(name, '/') : NULL;

	if (slash) {
		char *user = must(strndup(name, slash - name));
		uint64_t uid;

		if (read_number(user, &uid))
			json_object_set_new(request, "owner",
					    json_integer(uid));
		else
			json_object_set_new(request, "owner_name",
					    json_text(user));
		free(user);
		name = slash + 1;
	}
	if (name && json_object_set_new(request, "name", json_string(name)))
		bad_value("'%s' is no job's name: those are UTF-8", name);
	return request;
}

struct ktrigger_client *connect_daemon(const struct call *call)
{
	struct ktrigger_client *client;
	struct ktrigger_error error;

	if (call->host ?
		    ktrigger_client_connect_ssh(&client, call->host, &error) :
		    ktrigger_client_connect(&client, NULL, &error))
		fail_with(&error);
	return client;
}

/* The daemon read @time at some moment since @asked: a slow answer is no skew. */
static void note_time(uint64_t time, uint64_t asked)
{
	uint64_t now = read_clock(CLOCK_REALTIME);
	int64_t skew = time - MIN(MAX(time, asked), now);

	daemon_time = time;
	if (time && llabs(skew) > SKEW_WORTH_A_WORD)
		report("the daemon's clock is %s %s this machine's; cron and the times shown go by the daemon's",
		       rough(llabs(skew)).text,
		       skew < 0 ? "behind" : "ahead of");
}

json_t *ask_and_close(struct ktrigger_client *client, json_t *request,
		      ktrigger_item_fn *each, void *data)
{
	uint64_t asked = read_clock(CLOCK_REALTIME);
	struct ktrigger_error error;
	json_t *result;
	int err;

	err = ktrigger_client_call(client, request, each, data, &result,
				   &error);
	ktrigger_client_close(client);
	json_decref(request);
	if (err)
		fail_with(&error);
	note_time(time_of(result, "now"), asked);
	if (*text_of(result, "trouble"))
		report("no job will start until ktriggerd can write %s",
		       text_of(result, "trouble"));
	return result;
}

json_t *ask_daemon(const struct call *call, json_t *request,
		   ktrigger_item_fn *each, void *data)
{
	return ask_and_close(connect_daemon(call), request, each, data);
}

void print_item(json_t *item, void *unused)
{
	print_json(json_incref(item));
}

void keep_item(json_t *item, void *array)
{
	json_array_append(array, item);
}

const char *local_time(char text[KTRIGGER_TIME_SIZE], uint64_t time,
		       const struct ktrigger_zone *zone)
{
	struct tm local;

	ktrigger_zone_to_local(zone, time / KTRIGGER_SECOND, &local);
	strftime(text, KTRIGGER_TIME_SIZE, "%a %F %T", &local);
	return text;
}

/* As few words as tell the day: none for today, its name within a week. */
static const char *near_time(char text[KTRIGGER_TIME_SIZE], uint64_t time,
			     const struct ktrigger_zone *zone)
{
	struct tm local, today;

	ktrigger_zone_to_local(zone, time / KTRIGGER_SECOND, &local);
	ktrigger_zone_to_local(zone, daemon_time / KTRIGGER_SECOND, &today);
	if (time > daemon_time + NEAR)
		strftime(text, KTRIGGER_TIME_SIZE, "%F %T", &local);
	else if (local.tm_yday != today.tm_yday)
		strftime(text, KTRIGGER_TIME_SIZE, "%a %T", &local);
	else
		strftime(text, KTRIGGER_TIME_SIZE, "%T", &local);
	return text;
}

char *next_text(const json_t *job, const struct ktrigger_zone *zone, bool brief)
{
	uint64_t next = time_of(job, "next");
	char time[KTRIGGER_TIME_SIZE];

	if (!next)
		return must(strdup("-"));
	if (brief)
		near_time(time, next, zone);
	else
		local_time(time, next, zone);
	if (next <= daemon_time)
		return formatted("%s (now)", time);
	return formatted("%s (in %s)", time, rough(next - daemon_time).text);
}

const struct outcome_look *outcome_look(const char *name)
{
	static const struct outcome_look looks[] = {
		{ "ok", '.', GREEN },	     { "running", '>', CYAN },
		{ "failed", 'F', RED },	     { "timeout", 'T', RED },
		{ "interrupted", 'I', RED }, { "replaced", 'R', YELLOW },
		{ "overlap", 'O', YELLOW },  { "missed", 'M', YELLOW },
		{ "paused", 'P', DIM },	     { "elsewhere", 'e', DIM },
		{ "unclaimed", 'U', RED },   { NULL, '?', PLAIN },
	};
	const struct outcome_look *look = looks;

	while (look->name && strcmp(look->name, name ?: ""))
		look++;
	return look;
}
