// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Crontabs, with the meaning that Debian's cron gives them. */
#include <inttypes.h>
#include <pwd.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

#define STEM_MAX 64

struct crontab {
	struct source *source;
	char *owner_name; /* for a user's crontab, if the owner has one */
	char stem[STEM_MAX + 1];
	void *identities;

	/* What the lines so far have set. The strings lie in @variables. */
	struct job_variable *variables;
	size_t variable_count;
	const char *shell;
	const char *zone;
	const char *mail_to;
	const char *mail_from;

	/* A variable that was refused. Jobs below it would run without it. */
	unsigned int broken_line;
};

/* How many lines so far have had one hash. */
struct identity {
	uint64_t hash;
	unsigned int count;
};

static char *skip_blanks(char *text)
{
	return text + strspn(text, BLANKS);
}

/*
 * Split NAME = VALUE in place. Either may be quoted. A line that is no such
 * thing stays as it was, and is then taken for a job.
 */
static bool split_variable(char *line, char **name, char **value)
{
	char *name_end, *value_end, *rest;

	*name = line + is_quote(*line);
	if (is_quote(*line)) {
		name_end = strchr(*name, *line);
		if (!name_end || memchr(*name, '=', name_end - *name))
			return false;
		rest = skip_blanks(name_end + 1);
	} else {
		name_end = line + strcspn(line, BLANKS "=");
		rest = skip_blanks(name_end);
	}
	if (*rest != '=' || name_end == *name)
		return false;

	rest = skip_blanks(rest + 1);
	*value = rest + is_quote(*rest);
	if (is_quote(*rest)) {
		value_end = strchr(*value, *rest);
		if (!value_end || *skip_blanks(value_end + 1))
			return false;
		*value_end = '\0';
	}
	*name_end = '\0';

	/* cron trims even inside quotes, and then takes off a second pair. */
	trim_end(*value);
	value_end = strchr(*value, '\0') - 1;
	if (value_end > *value && is_quote(**value) && *value_end == **value) {
		*value_end = '\0';
		++*value;
	}
	return true;
}

/* An address, or "" where cron would pass over it. */
static const char *mail_address(struct crontab *tab, const char *name,
				const char *value)
{
	if (!*value || is_mail_address(value))
		return value;
	file_notice(
		tab->source, tab->source->line,
		"%s is not a plain address or list without spaces, so as under cron %s",
		name,
		strcmp(name, "MAILTO") ? "it is not used" : "no mail is sent");
	return "";
}

static void set_variable(struct crontab *tab, const char *name,
			 const char *value)
{
	struct source *source = tab->source;
	struct job_variable *variable;

	if (tab->variable_count++ >= JOB_KEYS_MAX) {
		file_error(source, source->line,
			   "a crontab sets at most %d variables", JOB_KEYS_MAX);
		tab->broken_line = source->line;
		return;
	}
	variable = variable_new(tab->variables, name, value);
	if (!variable) {
		source->out_of_memory = true;
		return;
	}
	tab->variables = variable;
	value = strchr(variable->text, '=') + 1;

	if (!strcmp(name, "SHELL"))
		tab->shell = value;
	else if (!strcmp(name, "CRON_TZ"))
		tab->zone = *value ? value : NULL;
	else if (!strcmp(name, "MAILTO"))
		tab->mail_to = mail_address(tab, name, value);
	else if (!strcmp(name, "MAILFROM"))
		tab->mail_from = mail_address(tab, name, value);
}

/* Cut the command at its first bare %, and return what follows. */
static char *split_input(char *command)
{
	char *from = command, *to = command, *input;

	while (*from && *from != '%') {
		if (from[0] == '\\' && (from[1] == '%' || from[1] == '\\'))
			from++;
		*to++ = *from++;
	}
	input = *from ? from + 1 : from;
	*to = '\0';

	/* Blanks that mean nothing to the shell must not rename the job. */
	while (to - command > 1 && strchr(BLANKS, to[-1]) && to[-2] != '\\')
		*--to = '\0';
	return input;
}

/*
 * Each further bare % is a newline, and the last line gets one. Here \\ stays
 * as it is, and its second backslash still escapes a % that follows.
 */
static char *expand_input(const char *input)
{
	char *text = malloc(strlen(input) + 2), *to = text;
	char last = '\n';

	if (!text)
		return NULL;
	for (; *input; input++) {
		if (input[0] == '\\' && input[1] == '%')
			*to = *++input;
		else
			*to = *input == '%' ? '\n' : *input;
		/* A final backslash does not count as the start of a line. */
		if (*to != '\\')
			last = *to;
		to++;
	}
	if (last != '\n')
		*to++ = '\n';
	*to = '\0';
	return text;
}

/* Cut @count words off *@rest and return them, joined by single spaces. */
static char *take_words(char **rest, int count)
{
	char *words = *rest, *to = words;

	while (count-- && **rest) {
		size_t length = strcspn(*rest, BLANKS);
		char *word = *rest;

		*rest = skip_blanks(word + length);
		if (to != words)
			*to++ = ' ';
		to = (char *)memmove(to, word, length) + length;
	}
	*to = '\0';
	return words;
}

/* FNV-1a, with the NUL. Histories hang on these values: never change it. */
static uint64_t hash_text(uint64_t hash, const char *text)
{
	do
		hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
	while (*text++);
	return hash;
}

static int by_hash(const void *a, const void *b)
{
	const struct identity *left = a, *right = b;

	return (left->hash > right->hash) - (left->hash < right->hash);
}

/* Name a job after its file and its own words, and number any twins. */
static bool name_job(struct crontab *tab, char name[JOB_NAME_MAX],
		     const char *when, const char *user, const char *command,
		     const char *input)
{
	struct identity *identity = calloc(1, sizeof(*identity)), **found;
	uint64_t hash = UINT64_C(0xcbf29ce484222325);
	int length;

	if (!identity)
		return false;
	hash = hash_text(hash_text(hash, tab->source->file->path), when);
	hash = hash_text(hash_text(hash, user), command);
	identity->hash = hash_text(hash, input) >> 24;
	found = tsearch(identity, &tab->identities, by_hash);
	if (!found || *found != identity)
		free(identity);
	if (!found)
		return false;

	length = snprintf(name, JOB_NAME_MAX, "%s-%010" PRIx64, tab->stem,
			  (*found)->hash);
	if (++(*found)->count > 1)
		snprintf(name + length, JOB_NAME_MAX - length, "-%u",
			 (*found)->count);
	return true;
}

static void add_job(struct crontab *tab, const char *name, const char *when,
		    const char *user, const char *command, const char *input)
{
	const char *mail_to = *user ? user : tab->owner_name ?: "";
	const struct job_pair all[] = {
		{ "cron", when },
		{ "user", user },
		{ "command", command },
		{ "stdin", input },
		{ "zone", tab->zone ?: "" },
		{ "overlap", "allow" },
		{ "mailto", is_mail_address(mail_to) ? mail_to : "" },
	};
	struct job_pair pairs[sizeof(all) / sizeof(all[0])];
	struct job_draft draft = {
		.name = name,
		.pairs = pairs,
		.line = tab->source->line,
	};
	struct job_def *def;
	size_t i;

	for (i = 0; i < sizeof(all) / sizeof(all[0]); i++)
		if (*all[i].value)
			pairs[draft.pair_count++] = all[i];
	def = source_add_job(tab->source, &draft, NULL);
	if (!def)
		return;

	def->crontab = true;
	def->variables = variable_ref(tab->variables);
	def->shell = tab->shell;
	if (tab->mail_to)
		def->mail_to = *tab->mail_to ? tab->mail_to : NULL;
	if (tab->mail_from && *tab->mail_from)
		def->mail_from = tab->mail_from;
}

static void parse_job(struct crontab *tab, char *line)
{
	struct source *source = tab->source;
	bool system = source->reader->format == JOB_FORMAT_CRONTAB;
	const char *when = take_words(&line, *line == '@' ? 1 : 5);
	const char *user = system ? take_words(&line, 1) : "";
	char name[JOB_NAME_MAX], *input;

	if (*(system ? user : line) == '*') {
		file_error(source, source->line,
			   "a crontab's times have five fields, not six");
		return;
	}
	if (!*line || *line == '%') {
		file_error(
			source, source->line,
			"expected NAME=VALUE with any quotes closed, or five time fields%s and a command",
			system ? ", a user" : "");
		return;
	}
	if (tab->broken_line) {
		file_error(
			source, source->line,
			"left out, since it would lack the variable of line %u",
			tab->broken_line);
		return;
	}

	input = expand_input(split_input(line));
	if (input && name_job(tab, name, when, user, line, input))
		add_job(tab, name, when, user, line, input);
	else
		source->out_of_memory = true;
	free(input);
}

static void parse_line(struct crontab *tab, char *line)
{
	struct source *source = tab->source;
	bool too_long = strlen(line) > JOB_LINE_MAX;
	char *name, *value;
	bool is_variable = split_variable(line, &name, &value);

	if (too_long) {
		file_error(source, source->line,
			   "the line is longer than %d bytes", JOB_LINE_MAX);
		if (is_variable)
			tab->broken_line = source->line;
	} else if (is_variable) {
		set_variable(tab, name, value);
	} else {
		parse_job(tab, line);
	}
}

static void make_stem(char stem[STEM_MAX + 1], const char *path)
{
	size_t i;

	snprintf(stem, STEM_MAX + 1, "%s", basename(path));
	for (i = 0; stem[i]; i++)
		if (!strchr(i ? ALPHANUMERIC "-" : ALPHANUMERIC, stem[i]))
			stem[i] = '_';
}

void crontab_parse(struct source *source)
{
	struct crontab tab = { .source = source, .shell = DEFAULT_SHELL };
	const struct passwd *owner = NULL;
	char *line;

	make_stem(tab.stem, source->file->path);
	if (source->reader->format == JOB_FORMAT_USER_CRONTAB)
		owner = getpwuid(source->owner);
	if (owner) {
		tab.owner_name = strdup(owner->pw_name);
		source->out_of_memory |= !tab.owner_name;
	}

	if (!source->reader->inspect)
		source->out_of_memory |= !variables_of_system(&tab.variables);

	while ((line = next_line(source)))
		if (*line && *line != '#')
			parse_line(&tab, line);

	tdestroy(tab.identities, free);
	variable_unref(tab.variables);
	free(tab.owner_name);
}
