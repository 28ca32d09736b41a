// SPDX-License-Identifier: GPL-2.0 OR MIT
/* add, move and cancel. */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "import.h"
#include "named.h"

static uint64_t parse_id(const char *text)
{
	return parse_number("ID", text, 0, UINT64_MAX);
}

static int edit_status(int code)
{
	if (!code)
		return EXIT_SUCCESS;
	return code == -ERANGE ? EXIT_USAGE : EXIT_FAILURE;
}

static int add_one(const struct call *call, struct when *when, uint64_t cookie)
{
	struct ktrigger_add trigger;
	struct named named;
	uint64_t id;
	int code;

	when_parse(when, call);
	named_open(&named, call->operands[0], KTRIGGER_ACCESS_WRITE);
	named_refuse_signalling(&named);
	trigger = when_trigger(when, named_clock_offset(&named));
	trigger.cookie = cookie;
	when_release(when);

	code = ktrigger_add(named.handle, &trigger, 1, &id, NULL);
	ktrigger_close(named.handle);
	if (code) {
		report("%s: %s", named.name, edit_failure(code));
		return edit_status(code);
	}

	signal(SIGPIPE, SIG_IGN);
	print_id(id, cookie, call->json);
	if (fflush(stdout))
		fail("%s: trigger %" PRIu64
		     " was added, but its id cannot be written: %s",
		     named.name, id, strerror(errno));
	return EXIT_SUCCESS;
}

static int add(struct call *call)
{
	static const struct option options[] = { WHEN_OPTIONS, COUNT_OPTION,
						 VALUE_OPTION("cookie", 'c'),
						 VALUE_OPTION("file", 'f'),
						 COMMON_OPTIONS };
	const char *cookie = NULL, *file = NULL;
	struct when when = {};
	int option;

	while ((option = next_option(call, options))) {
		if (option == 'c')
			keep_once(&cookie, call, "cookie");
		else if (option == 'f')
			keep_once(&file, call, "file");
		else
			when_option(&when, call, option);
	}
	expect_operands(call, "NAME");

	if (!file)
		return add_one(call, &when,
			       parse_number("--cookie", cookie ?: "0", 0,
					    UINT64_MAX));
	if (when_given(&when) || when.text.count || cookie)
		bad_usage(
			call,
			"--file takes times and cookies from its lines, and goes only with --zone");
	return import_file(call, file, when.text.zone);
}

static int move(struct call *call)
{
	static const struct option options[] = { WHEN_OPTIONS, COUNT_OPTION,
						 COMMON_OPTIONS };
	struct ktrigger_move change;
	struct ktrigger_add trigger;
	struct when when = {};
	struct named named;
	int option, code;

	while ((option = next_option(call, options)))
		when_option(&when, call, option);
	expect_operands(call, "NAME ID");
	change.id = parse_id(call->operands[1]);
	if (when.text.count && !when.text.every)
		bad_usage(call, "a new --count needs --every too");
	when_parse(&when, call);

	named_open(&named, call->operands[0], KTRIGGER_ACCESS_WRITE);
	trigger = when_trigger(&when, named_clock_offset(&named));
	change.deadline = trigger.deadline;
	change.period = trigger.period;
	change.count = trigger.count;
	change.flags = trigger.flags | (when.period ? KTRIGGER_SET_PERIOD : 0);
	code = ktrigger_move(named.handle, &change, 1, NULL);
	if (code)
		report("%s: %s: %s", named.name, call->operands[1],
		       edit_failure(code));
	ktrigger_close(named.handle);
	when_release(&when);
	return edit_status(code);
}

static int cancel(struct call *call)
{
	struct named named;
	int *errors, count, code;
	uint64_t *ids;

	no_options(call);
	expect_operands(call, "NAME ID...");
	count = call->count - 1;
	ids = must(calloc(count, sizeof(*ids)));
	errors = must(calloc(count, sizeof(*errors)));
	for (int i = 0; i < count; i++)
		ids[i] = parse_id(call->operands[i + 1]);

	named_open(&named, call->operands[0], KTRIGGER_ACCESS_WRITE);
	code = ktrigger_cancel(named.handle, ids, count, errors);
	for (int i = 0; i < count; i++) {
		if (errors[i])
			report("%s: %" PRIu64 ": %s", named.name, ids[i],
			       edit_failure(errors[i]));
	}
	ktrigger_close(named.handle);
	free(errors);
	free(ids);
	return edit_status(code);
}

const struct command add_command = {
	.name = "add",
	.usage = "NAME WHEN [--count N] [--cookie N]\n"
		 "NAME --file FILE [--zone ZONE]",
	.summary = "Add a trigger and print its id, or add a file of them",
	.help = WHEN_HELP
	"\n"
	"  --count N         end after N periods, missed ones included\n"
	"  --cookie N        a 64-bit number that comes back in each firing\n"
	"  --file FILE       a line each: TIME or +DURATION, a tab, a cookie.\n"
	"                    Adds every line or none; - is standard input.\n"
	"\n" NAME_HELP,
	.run = add,
};

const struct command move_command = {
	.name = "move",
	.usage = "NAME ID WHEN [--count N]",
	.summary = "Give a trigger a new deadline",
	.help = WHEN_HELP
	"\n"
	"The trigger keeps its period and its count, unless --every is given.\n" NAME_HELP,
	.run = move,
};

const struct command cancel_command = {
	.name = "cancel",
	.usage = "NAME ID...",
	.summary = "Remove triggers",
	.help = "An id that is not found is reported, and the others are still cancelled.\n" NAME_HELP,
	.run = cancel,
};
