/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a command is, and how it reads its arguments. */
#ifndef KTRIGCTL_COMMAND_H
#define KTRIGCTL_COMMAND_H

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct call;

/**
 * struct command - an entry of the table in main.c
 * @name: one word, or two for a member of a family, as in "job list"
 * @usage: its arguments, a line for each form; NULL if it has none
 * @summary: a few words for the list of commands
 * @help: the rest of its --help, in whole lines; may be NULL
 * @remote: it takes -H
 * @run: returns the exit status
 */
struct command {
	const char *name;
	const char *usage;
	const char *summary;
	const char *help;
	bool remote;
	int (*run)(struct call *call);
};

/**
 * struct call - one use of a command
 * @command: which
 * @json: --json was given
 * @host: the value of -H, or NULL
 * @operands: the arguments that are not options
 * @count: how many those are
 * @argc: for next_option()
 * @argv: for next_option()
 *
 * All but @command is complete only once the options have been read.
 */
struct call {
	const struct command *command;
	bool json;
	const char *host;
	char **operands;
	int count;
	int argc;
	char **argv;
};

/* A command's own options take letters as values, which these stay clear of. */
enum {
	OPTION_JSON = 0x100,
	OPTION_IN,
	OPTION_AT,
	OPTION_EVERY,
	OPTION_CRON,
	OPTION_ZONE,
	OPTION_COUNT,
};

/* clang-format off */
#define FLAG_OPTION(name, value) { name, no_argument, NULL, value }
#define VALUE_OPTION(name, value) { name, required_argument, NULL, value }

/* Ends every array of options. */
#define COMMON_OPTIONS \
	FLAG_OPTION("json", OPTION_JSON), FLAG_OPTION("help", 'h'), \
	VALUE_OPTION("host", 'H'), {}
/* clang-format on */

/* Keep @option if it is --json or -H, and say whether it was. */
bool common_option(struct call *call, int option);

/*
 * Return the command's next option, with its value in optarg, or zero when none
 * is left. Deals with the common options and with mistakes itself.
 */
int next_option(struct call *call, const struct option *options);

/* Read the options of a command that has none of its own. */
void no_options(struct call *call);

/*
 * After the options: take what follows "--", as a NULL-terminated array, or
 * return NULL if nothing does. What is not taken counts among the operands.
 */
char **take_command_line(struct call *call);

/*
 * After the options: insist on the operands that @names lists as a usage line
 * would, such as "", "NAME ID", "[NAME]" or "NAME ID...".
 */
void expect_operands(struct call *call, const char *names);

/* Keep the value of the option @name, which may be given only once. */
void keep_once(const char **value, const struct call *call, const char *name);

/* Read a number that is nothing but decimal digits, if it fits. */
bool read_number(const char *text, uint64_t *number);

/* Read a decimal number, or exit with a message about @what. */
uint64_t parse_number(const char *what, const char *text, uint64_t least,
		      uint64_t most);

/* Say what is wrong and how the command is used, and exit with EXIT_USAGE. */
_Noreturn void bad_usage(const struct call *call, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

_Noreturn void show_help(const struct command *command);

#endif /* KTRIGCTL_COMMAND_H */
