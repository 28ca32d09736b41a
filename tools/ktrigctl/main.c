// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * ktrigctl: find the command that was asked for, and run it. Each heading of
 * commands.h has a folder, and they all print through output/.
 *
 *   module/      loading the module, and its status
 *   foreground/  commands with a trigger of their own
 *   named/       named schedules
 *   preview/     what an expression or a job file would do
 *   daemon/      ktriggerd's jobs and clock, here or through ssh
 */
#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "output/output.h"

#define HEADING(text)
#define COMMAND(name) extern const struct command name##_command;
#include "commands.h"
#undef HEADING
#undef COMMAND

static const struct entry {
	const char *heading;
	const struct command *command;
} table[] = {
#define HEADING(text) { .heading = text },
#define COMMAND(name) { .command = &name##_command },
#include "commands.h"
};

static const struct entry *const table_end = table + ARRAY_SIZE(table);

/* What follows the word @family in a command's name, or NULL. */
static const char *in_family(const struct entry *entry, const char *family)
{
	size_t length = strlen(family);
	const char *name = entry->command ? entry->command->name : NULL;

	if (!name || strncmp(name, family, length) || name[length] != ' ')
		return NULL;
	return name + length + 1;
}

/* List the commands of @family, or with NULL all. */
static void list_commands(FILE *stream, const char *family)
{
	fprintf(stream, "Usage: ktrigctl [--json] %s%sCOMMAND [ARGUMENT...]\n",
		family ?: "", family ? " " : "");
	for (const struct entry *entry = table; entry < table_end; entry++) {
		if (family && !in_family(entry, family))
			continue;
		if (entry->heading)
			fprintf(stream, "\n%s%s%s\n", colour(stream, BOLD),
				entry->heading, colour(stream, PLAIN));
		else
			fprintf(stream, "  %-13s %s\n", entry->command->name,
				entry->command->summary);
	}
	fputs("\n"
	      "  --json          print one JSON object per line\n"
	      "  -H [USER@]HOST  with job or clock: ask that machine, by ssh\n"
	      "  -h, --help      show this, or how a command is used\n"
	      "  -V, --version   show the version\n",
	      stream);
}

static const struct command *find_command(const char *family, const char *word)
{
	for (const struct entry *entry = table; entry < table_end; entry++) {
		const char *name;

		if (entry->heading)
			continue;
		name = family ? in_family(entry, family) : entry->command->name;
		if (name && !strcmp(name, word))
			return entry->command;
	}
	return NULL;
}

static bool is_family(const char *word)
{
	for (const struct entry *entry = table; entry < table_end; entry++) {
		if (in_family(entry, word))
			return true;
	}
	return false;
}

/* Read up to the command's name, which becomes the first of @call's words. */
static void read_command(struct call *call, int argc, char **argv)
{
	static const struct option options[] = { FLAG_OPTION("version", 'V'),
						 COMMON_OPTIONS };
	const char *family = NULL;
	bool help = false;

	while (!call->command) {
		const char *word = argv[optind];
		int option = getopt_long(argc, argv, "-:hH:V", options, NULL);

		if (common_option(call, option))
			continue;
		switch (option) {
		case 1:
			call->command = find_command(family, word);
			if (call->command)
				break;
			if (!strcmp(word, "help"))
				help = true;
			else if (!family && is_family(word))
				family = word;
			else
				bad_value(
					"there is no command '%s%s%s'; see 'ktrigctl --help'",
					family ?: "", family ? " " : "", word);
			break;
		case 'h':
			help = true;
			break;
		case 'V':
			puts("ktrigctl " KTRIGGER_VERSION);
			flush_output();
			exit(EXIT_SUCCESS);
		case -1:
			list_commands(help ? stdout : stderr, family);
			flush_output();
			exit(help ? EXIT_SUCCESS : EXIT_USAGE);
		case ':':
			bad_value("%s needs a value", word);
		default:
			bad_value(
				"the option '%s' cannot come before a command; see 'ktrigctl --help'",
				word);
		}
	}
	if (help)
		show_help(call->command);

	call->argc = argc - optind + 1;
	call->argv = argv + optind - 1;
	optind = 1;
}

/*
 * A closed standard stream would be replaced by the next file opened. Fill its
 * place with one on which reading or writing still fails.
 */
static void hold_standard_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0 &&
		    open("/dev/null", (fd ? O_RDONLY : O_WRONLY) | O_CLOEXEC) <
			    0)
			fail("cannot open /dev/null");
	}
}

int main(int argc, char **argv)
{
	struct call call = { .operands =
				     must(calloc(argc + 1, sizeof(*argv))) };
	int status;

	hold_standard_streams();
	setlocale(LC_CTYPE, "");
	read_command(&call, argc, argv);
	status = call.command->run(&call);
	free(call.operands);
	flush_output();
	return status;
}
