// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the "job" commands share: asking the daemon, and showing its words. */
#include <errno.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "when.h"

static uid_t parse_owner(const char *user)
{
	const struct passwd *entry = getpwnam(user);

	if (entry)
		return entry->pw_uid;
	if (!*user || user[strspn(user, "0123456789")])
		fail("there is no user %s, and a job's name holds no '/'",
		     user);
	return parse_number("the owner", user, 0, UINT32_MAX - 1);
}

json_t *job_request(const char *kind, const char *name)
{
	json_t *request = must(json_pack("{ss}", "request", kind));
	const char *slash = name ? strchr(name, '/') : NULL;

	if (slash) {
		char *user = must(strndup(name, slash - name));

		json_object_set_new(request, "owner",
				    json_integer(parse_owner(user)));
		free(user);
		name = slash + 1;
	}
	if (name)
		json_object_set_new(request, "name", json_text(name));
	return request;
}

json_t *ask_daemon(const struct call *call, json_t *request,
		   ktrigger_item_fn *each, void *data)
{
	struct ktrigger_client *client;
	struct ktrigger_error error;
	json_t *result;

	if (ktrigger_client_connect(&client, NULL, &error))
		fail("%s", error.message);
	if (ktrigger_client_call(client, request, each, data, &result,
				 &error)) {
		if (error.code == -EINVAL)
			bad_value("%s", error.message);
		fail("%s", error.message);
	}
	ktrigger_client_close(client);
	json_decref(request);
	if (*text_of(result, "trouble"))
		report("no job will start until ktriggerd can write %s",
		       text_of(result, "trouble"));
	return result;
}

void print_item(json_t *item, void *unused)
{
	print_json(json_incref(item));
}

void keep_item(json_t *item, void *array)
{
	json_array_append(array, item);
}

const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

uint64_t time_of(const json_t *object, const char *key)
{
	const char *text = text_of(object, key);
	uint64_t time;

	return *text && !ktrigger_time_parse(text, NULL, 0, &time, NULL) ?
		       time :
		       0;
}

const char *local_time(char text[KTRIGGER_TIME_SIZE], uint64_t time,
		       const struct ktrigger_zone *zone)
{
	struct tm local;

	ktrigger_zone_to_local(zone, time / KTRIGGER_NS_PER_SECOND, &local);
	strftime(text, KTRIGGER_TIME_SIZE, "%a %F %T", &local);
	return text;
}

const char *rough_duration(char text[KTRIGGER_TIME_SIZE], uint64_t ns)
{
	static const uint64_t steps[] = { 10, 10, 10, 10, 10, 10,
					  10, 10, 10, 60, 60 };
	uint64_t unit = 1;

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		/* Seconds go from an hour on, and minutes from a day on. */
		uint64_t limit = steps[i] == 10		   ? 100 :
				 i + 1 < ARRAY_SIZE(steps) ? 3600 :
							     24 * 60;

		if (ns / unit < limit)
			break;
		unit *= steps[i];
	}
	ktrigger_duration_format(text, ns / unit * unit);
	return text;
}

char *next_text(const json_t *job, const struct ktrigger_zone *zone)
{
	uint64_t next = time_of(job, "next"), now = clock_now(CLOCK_REALTIME);
	char time[KTRIGGER_TIME_SIZE], left[KTRIGGER_TIME_SIZE], *text;

	if (!next)
		return must(strdup("-"));
	if (asprintf(&text, "%s (in %s)", local_time(time, next, zone),
		     rough_duration(left, next > now ? next - now : 0)) < 0)
		text = NULL;
	return must(text);
}

const struct outcome_look *outcome_look(const char *name)
{
	static const struct outcome_look looks[] = {
		{ "ok", '.', GREEN },	     { "running", '>', CYAN },
		{ "failed", 'F', RED },	     { "timeout", 'T', RED },
		{ "interrupted", 'I', RED }, { "replaced", 'R', YELLOW },
		{ "overlap", 'O', YELLOW },  { "missed", 'M', YELLOW },
		{ "paused", 'P', DIM },	     { NULL, '?', PLAIN },
	};
	const struct outcome_look *look = looks;

	while (look->name && strcmp(look->name, name ?: ""))
		look++;
	return look;
}
