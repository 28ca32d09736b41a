// SPDX-License-Identifier: GPL-2.0 OR MIT
/* create, destroy, pause and resume. */
#include <ctype.h>
#include <errno.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>

#include "named.h"

static uint32_t parse_mode(const char *text)
{
	unsigned long mode = strtoul(text, NULL, 8);

	if (!*text || text[strspn(text, "01234567")] || (mode & ~0666UL))
		bad_value(
			"--mode: '%s' is not octal read and write bits, such as 0660",
			text);
	return mode;
}

static gid_t parse_group(const char *text)
{
	const struct group *entry = getgrnam(text);

	if (entry)
		return entry->gr_gid;
	if (*text < '0' || *text > '9')
		bad_value("--group: there is no group '%s'", text);
	return parse_number("--group", text, 0, UINT32_MAX - 1);
}

static bool is_name(const char *name)
{
	for (const char *at = name; *at; at++) {
		if (!isascii(*at) ||
		    !(isalnum(*at) || (at > name && strchr("._-", *at))))
			return false;
	}
	return *name && strlen(name) < KTRIGGER_NAME_SIZE;
}

static void read_config(struct call *call, struct ktrigger_config *config)
{
	static const struct option options[] = {
		VALUE_OPTION("clock", 'c'), FLAG_OPTION("wake", 'w'),
		VALUE_OPTION("slack", 's'), VALUE_OPTION("mode", 'm'),
		VALUE_OPTION("group", 'g'), COMMON_OPTIONS
	};
	const char *clock = NULL, *slack = NULL, *mode = NULL, *group = NULL;
	const char *name;
	int option;

	while ((option = next_option(call, options))) {
		switch (option) {
		case 'c':
			keep_once(&clock, call, "clock");
			break;
		case 'w':
			config->flags |= KTRIGGER_SCHEDULE_WAKE;
			break;
		case 's':
			keep_once(&slack, call, "slack");
			break;
		case 'm':
			keep_once(&mode, call, "mode");
			break;
		case 'g':
			keep_once(&group, call, "group");
			config->flags |= KTRIGGER_SCHEDULE_GROUP;
			break;
		}
	}
	expect_operands(call, "NAME");

	config->clock = parse_clock(clock ?: "realtime");
	config->slack = parse_duration("--slack", slack ?: "0");
	config->mode = parse_mode(mode ?: "0600");
	if (group)
		config->group = parse_group(group);
	if ((config->flags & KTRIGGER_SCHEDULE_WAKE) &&
	    config->clock != CLOCK_REALTIME && config->clock != CLOCK_BOOTTIME)
		bad_value("--wake needs the clock realtime or boottime");

	/* The device has one errno for every bad field, so it cannot say this. */
	name = call->operands[0];
	if (!is_name(name))
		bad_value(
			"'%s' is no name: use 1 to %d letters, digits, '.', '_' and '-', starting with a letter or a digit",
			name, KTRIGGER_NAME_SIZE - 1);
	strcpy(config->name, name);
}

static int create(struct call *call)
{
	struct ktrigger_config config = {};
	struct ktrigger_status status;
	struct ktrigger_error error;
	struct ktrigger *handle;

	read_config(call, &config);
	if (ktrigger_create(&handle, &config, KTRIGGER_ENGINE_AUTO, &error))
		fail_with(&error);
	if (call->json && !ktrigger_status(handle, &status))
		print_json(schedule_json(&status));
	ktrigger_close(handle);
	return EXIT_SUCCESS;
}

static int control(struct call *call, int (*act)(struct ktrigger *handle))
{
	struct named named;
	int code;

	no_options(call);
	expect_operands(call, "NAME");
	named_open(&named, call->operands[0], 0);
	code = act(named.handle);
	if (code == -EPERM)
		fail("%s: only its owner or root may %s it", named.name,
		     call->command->name);
	if (code)
		fail("%s: %s", named.name, ktrigger_strerror(code));
	ktrigger_close(named.handle);
	return EXIT_SUCCESS;
}

static int destroy(struct call *call)
{
	return control(call, ktrigger_destroy);
}

static int pause_schedule(struct call *call)
{
	return control(call, ktrigger_pause);
}

static int resume(struct call *call)
{
	return control(call, ktrigger_resume);
}

const struct command create_command = {
	.name = "create",
	.usage = "NAME [OPTION]...",
	.summary = "Make a schedule that lasts until it is destroyed",
	.help = "  --clock CLOCK     realtime (the default), monotonic, boottime or tai\n"
		"  --wake            a firing resumes a suspended machine\n"
		"  --slack DURATION  firings may come this late, to share a wake-up\n"
		"  --mode MODE       who may take firings (read) and edit (write); 0600\n"
		"  --group GROUP     the group that the mode speaks of\n",
	.run = create,
};

const struct command destroy_command = {
	.name = "destroy",
	.usage = "NAME",
	.summary = "End a schedule and drop its triggers",
	.help = NAME_HELP,
	.run = destroy,
};

const struct command pause_command = {
	.name = "pause",
	.usage = "NAME",
	.summary = "Hold back a schedule's firings",
	.help = "Deadlines stay as they are, and edits still work.\n" NAME_HELP,
	.run = pause_schedule,
};

const struct command resume_command = {
	.name = "resume",
	.usage = "NAME",
	.summary = "Deliver firings again, the overdue ones first",
	.help = NAME_HELP,
	.run = resume,
};
