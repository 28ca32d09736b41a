// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A job's definition: its storage, its slots and its description. */
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

static int by_key(const void *a, const void *b)
{
	const struct job_pair *left = a, *right = b;

	return strcmp(left->key, right->key);
}

static const char *append(char **end, const char *text)
{
	char *copy = *end;

	*end = stpcpy(copy, text) + 1;
	return copy;
}

/* One block holds the definition, its pairs and all their text. */
static struct job_def *copy_draft(const struct job_draft *draft)
{
	const struct job_pair *given = draft->pairs;
	size_t i, count = draft->pair_count;
	size_t size = strlen(draft->name) + strlen(draft->file ?: "") + 2;
	struct job_pair *pairs;
	struct job_def *def;
	char *end;

	for (i = 0; i < count; i++)
		size += strlen(given[i].key) + strlen(given[i].value) + 2;
	def = malloc(sizeof(*def) + count * sizeof(*pairs) + size);
	if (!def)
		return NULL;
	pairs = (struct job_pair *)(def + 1);
	end = (char *)(pairs + count);

	*def = (struct job_def){
		.references = 1,
		.name = append(&end, draft->name),
		.owner = draft->owner,
		.line = draft->line,
		.pairs = pairs,
		.pair_count = count,
	};
	if (draft->file)
		def->file = append(&end, draft->file);
	for (i = 0; i < count; i++) {
		pairs[i].key = append(&end, key_spelling(given[i].key));
		pairs[i].value = append(&end, given[i].value);
	}
	qsort(pairs, count, sizeof(*pairs), by_key);
	return def;
}

static int check_draft(struct job_draft *draft, struct ktrigger_error *error)
{
	const char *name = draft->name;
	size_t i;

	if (!*name || *name == '-' || strlen(draft->name) > JOB_NAME_MAX)
		return kt_fail(
			error, -EINVAL,
			"a job's name has 1 to %d bytes, and does not start with '-'",
			JOB_NAME_MAX);
	for (; *name; name += kt_printable_length(name))
		if (!kt_printable_length(name) || strchr(" ./", *name))
			return kt_fail(
				error, -EINVAL,
				"a job's name is UTF-8, and holds no dots, slashes, spaces or control characters");
	if (draft->pair_count > JOB_KEYS_MAX)
		return kt_fail(error, -EINVAL, "a job has at most %d keys",
			       JOB_KEYS_MAX);

	for (i = 0; i < draft->pair_count; i++) {
		const struct job_pair *pair = &draft->pairs[i];

		if (*pair->key && !strchr(pair->key, '=') &&
		    strlen(pair->key) + strlen(pair->value) <= JOB_LINE_MAX)
			continue;
		draft->bad_pair = (ssize_t)i;
		return kt_fail(
			error, -EINVAL,
			"bad key '%.64s': a key is not empty, holds no '=', and has at most %d bytes with its value",
			pair->key, JOB_LINE_MAX);
	}
	return 0;
}

int job_def_new(struct job_def **result, struct job_draft *draft,
		struct job_zones *zones, struct ktrigger_error *error)
{
	const char *culprit = NULL;
	struct job_def *def;
	size_t i;
	int err;

	draft->bad_pair = -1;
	err = check_draft(draft, error);
	if (err)
		return err;
	def = copy_draft(draft);
	if (!def)
		return out_of_memory(error);

	err = keys_apply(def, zones, &culprit, error);
	if (!err) {
		*result = def;
		return 0;
	}
	for (i = 0; culprit && i < draft->pair_count; i++)
		if (!strcmp(key_spelling(draft->pairs[i].key), culprit))
			draft->bad_pair = (ssize_t)i;
	job_def_unref(def);
	return err;
}

struct job_def *job_def_ref(struct job_def *def)
{
	def->references++;
	return def;
}

void job_def_unref(struct job_def *def)
{
	if (!def || --def->references)
		return;
	calendar_free(def->calendar);
	variable_unref(def->variables);
	free((void *)def->argv);
	free(def);
}

bool job_def_equal(const struct job_def *a, const struct job_def *b)
{
	size_t i;

	if (a->owner != b->owner || strcmp(a->name, b->name) != 0 ||
	    strcmp(a->file ?: "", b->file ?: "") != 0 ||
	    a->pair_count != b->pair_count || a->at != b->at)
		return false;
	for (i = 0; i < a->pair_count; i++)
		if (strcmp(a->pairs[i].key, b->pairs[i].key) != 0 ||
		    strcmp(a->pairs[i].value, b->pairs[i].value) != 0)
			return false;
	return variables_equal(a->variables, b->variables);
}

const char *job_def_get(const struct job_def *def, const char *key)
{
	const struct job_pair wanted = { .key = key }, *pair;

	pair = bsearch(&wanted, def->pairs, def->pair_count, sizeof(*pair),
		       by_key);
	return pair ? pair->value : NULL;
}

static uint64_t next_cron(const struct job_def *def, uint64_t after)
{
	int64_t next;

	if (ktrigger_cron_next(calendar_cron(def->calendar),
			       (int64_t)(after / KTRIGGER_SECOND), &next) ||
	    (uint64_t)next > INT64_MAX / KTRIGGER_SECOND)
		return 0;
	return next * KTRIGGER_SECOND;
}

static uint64_t next_period(uint64_t first, uint64_t period, uint64_t after)
{
	uint64_t next = first;

	if (after >= first)
		next = after - (after - first) % period + period;
	return next > INT64_MAX ? 0 : next;
}

uint64_t job_def_next(const struct job_def *def, uint64_t origin,
		      uint64_t after)
{
	switch (def->when) {
	case JOB_WHEN_CRON:
		return next_cron(def, after);
	case JOB_WHEN_EVERY:
		if (def->has_at)
			return next_period(def->at, def->every, after);
		/*
		 * The slots reach back before the origin, or a job made while
		 * the clock said 2099 would be silent once it was corrected.
		 */
		return next_period(origin % def->every, def->every, after);
	case JOB_WHEN_AT:
		return def->at > after ? def->at : 0;
	default:
		return 0;
	}
}

char *job_def_schedule_text(const struct job_def *def)
{
	const char *every = job_def_get(def, "every");
	const char *at = job_def_get(def, "at");
	char *text;
	int length;

	if (every && at)
		length = asprintf(&text, "every %s from %s", every, at);
	else if (every || at)
		length = asprintf(&text, "%s %s", every ? "every" : "at",
				  every ?: at);
	else if (def->schedule_plugin)
		length = asprintf(&text, "plugin %s", def->schedule_plugin);
	else
		return strdup(job_def_get(def, "cron"));
	return length < 0 ? NULL : text;
}

/* As a shell would need it, so that the listing shows where each word ends. */
static void print_word(FILE *stream, const char *word)
{
	if (made_of(word, ALPHANUMERIC "%+,-./:=@_")) {
		fputs(word, stream);
		return;
	}
	fputc('\'', stream);
	for (; *word; word++) {
		if (*word == '\'')
			fputs("'\\'", stream);
		fputc(*word, stream);
	}
	fputc('\'', stream);
}

char *job_def_command_text(const struct job_def *def)
{
	const char *const *word;
	char *text = NULL;
	FILE *stream;
	size_t size;

	if (def->command)
		return strdup(def->command);
	stream = open_memstream(&text, &size);
	if (!stream)
		return NULL;
	for (word = def->argv; *word; word++) {
		if (word != def->argv)
			fputc(' ', stream);
		print_word(stream, *word);
	}
	fclose(stream);
	return text;
}
