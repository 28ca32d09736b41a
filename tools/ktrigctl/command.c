// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reading a command's options and operands, and saying how it is used. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "output/output.h"

static void print_usage(FILE *stream, const struct command *command)
{
	const char *form = command->usage ?: "";
	const char *label = "Usage:";

	do {
		int length = strcspn(form, "\n");

		fprintf(stream, "%6s ktrigctl %s%s%s%.*s\n", label,
			command->remote ? "[-H [USER@]HOST] " : "",
			command->name, length ? " " : "", length, form);
		label = "or:";
		form += length;
	} while (*form++);
}

void show_help(const struct command *command)
{
	print_usage(stdout, command);
	printf("\n%s.\n", command->summary);
	if (command->help)
		printf("\n%s", command->help);
	flush_output();
	exit(EXIT_SUCCESS);
}

void bad_usage(const struct call *call, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vreport(format, arguments);
	va_end(arguments);
	print_usage(stderr, call->command);
	fprintf(stderr, "See 'ktrigctl %s --help'.\n", call->command->name);
	exit(EXIT_USAGE);
}

bool common_option(struct call *call, int option)
{
	if (option == OPTION_JSON)
		call->json = true;
	else if (option == 'H')
		call->host = optarg;
	else
		return false;
	return true;
}

int next_option(struct call *call, const struct option *options)
{
	for (;;) {
		const char *word = call->argv[optind];
		/* "-" keeps the order, so that "--" can be told afterwards. */
		int option = getopt_long(call->argc, call->argv,
					 "-:hH:", options, NULL);

		switch (option) {
		case -1:
			if (call->host && !call->command->remote)
				bad_usage(
					call,
					"-H goes with job and clock only; for the rest, use ssh");
			return 0;
		case 1:
			call->operands[call->count++] = optarg;
			break;
		case 'h':
			show_help(call->command);
		case ':':
			bad_usage(call, "%s needs a value", word);
		case '?':
			bad_usage(call, "%s has no option '%s'",
				  call->command->name, word);
		default:
			if (!common_option(call, option))
				return option;
		}
	}
}

void no_options(struct call *call)
{
	static const struct option options[] = { COMMON_OPTIONS };

	next_option(call, options);
}

void keep_once(const char **value, const struct call *call, const char *name)
{
	if (*value)
		bad_usage(call, "--%s is given twice", name);
	*value = optarg;
}

char **take_command_line(struct call *call)
{
	char **line = call->argv + optind;

	optind = call->argc;
	return *line ? line : NULL;
}

void expect_operands(struct call *call, const char *names)
{
	const char *name = names;
	int expected = 0;

	while (optind < call->argc)
		call->operands[call->count++] = call->argv[optind++];

	for (; *name; expected++) {
		if (expected >= call->count && *name != '[')
			bad_usage(call, "%.*s is missing",
				  (int)strcspn(name, " ."), name);
		name += strcspn(name, " ");
		name += strspn(name, " ");
	}
	if (call->count > expected && !strstr(names, "..."))
		bad_usage(call, "unexpected argument '%s'",
			  call->operands[expected]);
}

bool read_number(const char *text, uint64_t *number)
{
	uint64_t value = 0;

	/* strtoull() would take a sign and blanks, and thrice the time. */
	do {
		unsigned int digit = *text - '0';

		if (digit > 9 || __builtin_mul_overflow(value, 10, &value) ||
		    __builtin_add_overflow(value, digit, &value))
			return false;
	} while (*++text);
	*number = value;
	return true;
}

uint64_t parse_number(const char *what, const char *text, uint64_t least,
		      uint64_t most)
{
	uint64_t number;

	if (!read_number(text, &number) || number < least || number > most)
		bad_value("%s: '%s' is not a whole number from %" PRIu64
			  " to %" PRIu64,
			  what, text, least, most);
	return number;
}
