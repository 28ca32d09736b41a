// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finding a named schedule, and describing it. */
#include <errno.h>
#include <pwd.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "../output/format.h"
#include "../output/owners.h"
#include "named.h"

static const char *const clock_names[] = {
	[CLOCK_REALTIME] = "realtime",
	[CLOCK_MONOTONIC] = "monotonic",
	[CLOCK_BOOTTIME] = "boottime",
	[CLOCK_TAI] = "tai",
};

const char *clock_name(clockid_t clock)
{
	return clock_names[clock];
}

clockid_t parse_clock(const char *name)
{
	for (size_t clock = 0; clock < ARRAY_SIZE(clock_names); clock++) {
		if (clock_names[clock] && !strcasecmp(clock_names[clock], name))
			return clock;
	}
	bad_value("--clock: '%s' is not realtime, monotonic, boottime or tai",
		  name);
}

static uid_t parse_owner(const char *name, size_t length)
{
	char *user = must(strndup(name, length));
	const struct passwd *entry = getpwnam(user);
	uid_t owner;

	if (entry)
		owner = entry->pw_uid;
	else if (*user >= '0' && *user <= '9')
		owner = parse_number(name, user, 0, KTRIGGER_SELF - 1);
	else
		fail("%s: there is no user '%s'", name, user);
	free(user);
	return owner;
}

void named_open(struct named *named, const char *name, unsigned int access)
{
	const char *slash = strchr(name, '/');
	uid_t owner = slash ? parse_owner(name, slash - name) : KTRIGGER_SELF;
	struct ktrigger_error error;
	int code;

	named->name = name;
	code = ktrigger_open(&named->handle, owner, slash ? slash + 1 : name,
			     access, &error);
	if (code == -ENOENT)
		fail("there is no schedule %s; 'ktrigctl list' shows those that you may use",
		     name);
	if (slash && code == -EACCES)
		fail("%s: %s", name, error.message);
	if (code)
		fail_with(&error);
	code = ktrigger_status(named->handle, &named->status);
	if (code)
		fail("%s: %s", name, ktrigger_strerror(code));
}

const char *edit_failure(int code)
{
	if (code == -EPERM)
		return "this schedule wakes the machine, so arming its triggers needs CAP_WAKE_ALARM; try as root";
	return ktrigger_strerror(code);
}

void named_refuse_signalling(const struct named *named)
{
	if (named->status.config.flags & KTRIGGER_SCHEDULE_SIGNAL)
		fail("%s: each of its triggers signals an eventfd, which only a program can give it or wait on",
		     named->name);
}

int64_t named_clock_offset(const struct named *named)
{
	const int64_t second = KTRIGGER_SECOND;
	clockid_t clock = named->status.config.clock;
	int64_t offset;

	if (clock == CLOCK_REALTIME)
		return 0;

	/* It is never too small, and so makes nothing early. */
	offset = read_clock_offset(clock);
	return clock == CLOCK_TAI ? offset / second * second : offset;
}

uint64_t deadline_at(uint64_t time, int64_t offset)
{
	int64_t deadline;

	if (__builtin_add_overflow((int64_t)time, offset, &deadline))
		return INT64_MAX;
	return deadline < 0 ? 0 : deadline;
}

struct ktrigger_add when_trigger(const struct when *when, int64_t offset)
{
	struct ktrigger_add trigger = {
		.deadline = when->delay,
		.period = when->period,
		.count = when->period ? when->count : 0,
		.flags = KTRIGGER_RELATIVE,
	};
	uint64_t early, skipped;

	if (!when->text.at)
		return trigger;

	trigger.flags = 0;
	trigger.deadline = deadline_at(when->time, offset);
	if (!when->period || offset >= -(int64_t)when->time)
		return trigger;

	/* It began before the clock did: keep its phase and its end. */
	early = -offset - when->time;
	skipped = (early + when->period - 1) / when->period;
	if (trigger.count && trigger.count <= skipped)
		return (struct ktrigger_add){};
	trigger.deadline = skipped * when->period - early;
	if (trigger.count)
		trigger.count -= skipped;
	return trigger;
}

const char *schedule_label(const struct ktrigger_status *status)
{
	static char label[LINE_SIZE + KTRIGGER_NAME_SIZE];
	bool own = status->owner == geteuid();

	snprintf(label, sizeof(label), "%s%s%s",
		 own ? "" : user_name(status->owner), own ? "" : "/",
		 status->config.name);
	return label;
}

const char *schedule_state(const struct ktrigger_status *status)
{
	uint32_t flags = status->config.flags;
	static char state[32];

	snprintf(state, sizeof(state), "%s%s%s",
		 flags & KTRIGGER_SCHEDULE_PAUSED ? "paused" : "running",
		 flags & KTRIGGER_SCHEDULE_WAKE ? ", waking" : "",
		 flags & KTRIGGER_SCHEDULE_SIGNAL ? ", signalling" : "");
	return state;
}

json_t *schedule_json(const struct ktrigger_status *status)
{
	const struct ktrigger_config *config = &status->config;

	/* clang-format off */
	return json_pack("{s:s,s:I,s:o,s:I,s:o,s:o,s:s,s:b,s:b,s:b,s:I,s:I,s:I,s:I,s:I,s:I}",
			 "name", config->name,
			 "owner", (json_int_t)status->owner,
			 "owner_name", json_text(user_name(status->owner)),
			 "group", (json_int_t)config->group,
			 "group_name", json_text(group_name(config->group)),
			 "mode", json_sprintf("%04o", config->mode),
			 "clock", clock_name(config->clock),
			 "paused", config->flags & KTRIGGER_SCHEDULE_PAUSED,
			 "wake", config->flags & KTRIGGER_SCHEDULE_WAKE,
			 "signal", config->flags & KTRIGGER_SCHEDULE_SIGNAL,
			 "slack_ns", config->slack,
			 "live", status->live,
			 "fired", status->fired,
			 "missed", status->missed,
			 "wakeups", status->wakeups,
			 "memory", status->memory);
	/* clang-format on */
}
