// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Job files. Sections, flat keys and Dogtag's CS.cfg all come down to a list
 * of whole keys, which is then sorted into jobs.
 */
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

#define SECTION_MAX 256

/* A line that is neither blank, a comment nor a section. */
struct entry {
	char *text; /* holds the strings below */
	char *key; /* with its section; a job's is then cut down to its own part */
	const char *value;
	const char *problem; /* why there is no value */
	const char *group; /* the job, or the plugin of impl.NAME.class */
	unsigned int line;
	enum {
		OTHER,
		ALIAS,
		JOB
	} kind;
};

struct jobfile {
	struct source *source;
	const char *section; /* NULL after a bad heading */
	unsigned int bare_heading; /* its line, while it has no keys */
	struct entry *entries;
	size_t count;
	size_t alias_count;
	struct entry *aliases; /* sorted by name */
	bool dogtag;
	bool enabled;
	bool enabled_given;
};

static const char *after_dogtag(const char *key)
{
	return after_prefix(key, "jobsScheduler.") ?:
		       after_prefix(key, "jobScheduler.");
}

static void add_entry(struct jobfile *file, const char *key, const char *value,
		      const char *problem)
{
	struct source *source = file->source;
	const char *dot = *file->section ? "." : "";
	char *text;

	if (!source_grow(source, &file->entries, file->count,
			 sizeof(*file->entries)))
		return;
	if (asprintf(&text, "%s%s%s%c%s", file->section, dot, key, '\0',
		     value) < 0) {
		source->out_of_memory = true;
		return;
	}
	file->entries[file->count++] = (struct entry){
		.text = text,
		.key = text,
		.value = strchr(text, '\0') + 1,
		.problem = problem,
		.line = source->line,
	};
	file->dogtag |= !!after_dogtag(text);
	file->bare_heading = 0;
}

/* Else a line that lacks its = would be parted at one in its value, or at a :. */
static int on_pair(void *file, const char *section, const char *key,
		   const char *value)
{
	(void)section;
	if (strpbrk(key, BLANKS))
		return 0;
	add_entry(file, key, value, NULL);
	return 1;
}

static void end_section(struct jobfile *file)
{
	if (file->bare_heading)
		file_notice(file->source, file->bare_heading,
			    "[%s] has no keys under it", file->section);
	file->bare_heading = 0;
}

/* Headings never reach inih, which would cut a long one short in silence. */
static void read_heading(struct jobfile *file, char *line)
{
	char *end = strchr(line, ']');
	const char *rest = end ? end + 1 + strspn(end + 1, BLANKS) : "";

	end_section(file);
	if (!end || end - line > SECTION_MAX ||
	    (*rest && !strchr("#;", *rest))) {
		file_error(
			file->source, file->source->line,
			"expected a heading such as [job.NAME], of at most %d bytes; the keys under it are left out",
			SECTION_MAX);
		file->section = NULL;
		return;
	}
	*end = '\0';
	trim_end(line);
	file->section = line + 1 + strspn(line + 1, BLANKS);
	file->bare_heading = file->source->line;
}

/* inih gets a line at a time, as it reports only the first bad one. */
static void read_pair(struct jobfile *file, char *line)
{
	const char *problem = NULL;

	if (!*line || strchr("#;", *line))
		return;
	if (strlen(line) > JOB_LINE_MAX)
		problem = "the line is longer than 65536 bytes";
	else if (ini_parse_string(line, on_pair, file))
		problem =
			strchr("0123456789*@", *line) ?
				"expected KEY = VALUE; if this is a crontab, name it with --crontab or --user-crontab" :
				"expected KEY = VALUE, on one line";
	if (!problem)
		return;

	/* Its first word still tells which job the line spoils. */
	line[strcspn(line, BLANKS "=")] = '\0';
	add_entry(file, line, "", problem);
}

static bool read_entries(struct jobfile *file)
{
	struct source *source = file->source;
	char *line;

	ini_allow_inline_comments = false;
	ini_allow_multiline = false;
	ini_max_line = JOB_LINE_MAX + 3;

	while ((line = next_line(source))) {
		if (*line == '[')
			read_heading(file, line);
		else if (file->section)
			read_pair(file, line);
		if (file->count > JOB_FILE_KEYS_MAX) {
			file_error(source, source->line,
				   "a file holds at most %d keys; split it",
				   JOB_FILE_KEYS_MAX);
			return false;
		}
	}
	end_section(file);
	return !source->out_of_memory;
}

/* Dogtag keeps comments in keys such as jobsScheduler._001. */
static bool is_dogtag_comment(const char *key)
{
	const char *last = strrchr(key, '.');

	return last && last[1] == '_' && made_of(last + 2, DIGITS);
}

/* Take PREFIX.GROUP.KEY apart. */
static bool split_key(struct entry *entry, const char *prefix)
{
	char *group = (char *)after_prefix(entry->key, prefix);
	char *dot = group ? strchr(group, '.') : NULL;

	if (!dot)
		return false;
	*dot = '\0';
	entry->group = group;
	entry->key = dot + 1;
	return true;
}

static bool is_alias(const char *key)
{
	const char *name = after_prefix(key, "impl.");
	const char *dot = name ? strchr(name, '.') : NULL;

	return dot && !strcasecmp(dot, ".class");
}

static void apply_file_key(struct jobfile *file, const struct entry *entry)
{
	struct source *source = file->source;
	struct ktrigger_error error;

	if (entry->problem) {
		file_error(source, entry->line, "%s", entry->problem);
	} else if (!strcasecmp(entry->key, "enabled")) {
		if (file->enabled_given)
			file_error(source, entry->line,
				   "enabled: given more than once");
		else if (job_parse_boolean(entry->value, &file->enabled,
					   &error))
			file_error(source, entry->line, "enabled: %s",
				   error.message);
		file->enabled_given = true;
	} else if (!strcasecmp(entry->key, "interval")) {
		file_notice(
			source, entry->line,
			"interval has no effect: nothing polls, and each job starts at its own time");
	} else {
		file_error(
			source, entry->line,
			"%.200s: unknown key; a job's keys stand under [job.NAME], or are spelt job.NAME.KEY",
			entry->key);
	}
}

static void classify(struct jobfile *file, struct entry *entry)
{
	if (file->dogtag) {
		if (after_prefix(entry->key, "job."))
			file_notice(
				file->source, entry->line,
				"%.200s: ignored, as other keys of this file start with jobsScheduler. and it does not",
				entry->key);
		if (!after_dogtag(entry->key) || is_dogtag_comment(entry->key))
			return;
		entry->key = (char *)after_dogtag(entry->key);
	}

	if (split_key(entry, "job.")) {
		entry->kind = JOB;
	} else if (!entry->problem && is_alias(entry->key)) {
		split_key(entry, "impl.");
		entry->kind = ALIAS;
		file->alias_count++;
	} else {
		apply_file_key(file, entry);
	}
}

static int by_group(const void *a, const void *b)
{
	const struct entry *left = a, *right = b;

	return strcmp(left->group, right->group);
}

static int by_kind_group_line(const void *a, const void *b)
{
	const struct entry *left = a, *right = b;

	if (left->kind != right->kind)
		return (int)left->kind - (int)right->kind;
	return (left->kind == OTHER ? 0 : by_group(a, b)) ?:
		       (int)left->line - (int)right->line;
}

static void check_aliases(struct jobfile *file)
{
	const struct entry *alias = file->aliases;
	size_t i;

	for (i = 1; i < file->alias_count; i++)
		if (!by_group(&alias[i - 1], &alias[i]))
			file_error(file->source, alias[i].line,
				   "impl.%.128s.class: given more than once",
				   alias[i].group);
}

/* The value once the file's own keys have had their say. */
static const char *final_value(const struct jobfile *file,
			       const struct entry *entry)
{
	const struct entry wanted = { .group = entry->value }, *alias;
	const char *key = key_spelling(entry->key);

	if (strcmp(key, "pluginName") != 0 && strcmp(key, "schedule") != 0)
		return entry->value;
	alias = bsearch(&wanted, file->aliases, file->alias_count,
			sizeof(*alias), by_group);
	return alias ? alias->value : entry->value;
}

static bool has_key(const struct entry *entries, size_t count, const char *key)
{
	while (count--)
		if (!strcasecmp(entries[count].key, key))
			return true;
	return false;
}

static void add_job(struct jobfile *file, const struct entry *entries,
		    size_t count)
{
	bool lenient = file->dogtag && !has_key(entries, count, "pluginName");
	struct job_pair pairs[JOB_KEYS_MAX + 2];
	unsigned int lines[JOB_KEYS_MAX + 2];
	const struct entry *entry;
	struct job_draft draft = {
		.name = entries->group,
		.pairs = pairs,
		.line = entries->line,
	};
	bool spoilt = false;
	size_t n = 0;

	if (!file->enabled) {
		lines[n] = draft.line;
		pairs[n++] = (struct job_pair){ "enabled", "false" };
	}
	for (entry = entries; entry < entries + count; entry++) {
		if (entry->problem) {
			file_error(file->source, entry->line, "job %.128s: %s",
				   draft.name, entry->problem);
			spoilt = true;
		} else if (lenient && !key_is_known(entry->key)) {
			file_notice(file->source, entry->line,
				    "job %.128s: %.64s: unknown key, ignored",
				    draft.name, entry->key);
		} else if (n <= JOB_KEYS_MAX &&
			   (file->enabled ||
			    strcasecmp(entry->key, "enabled"))) {
			lines[n] = entry->line;
			pairs[n].key = entry->key;
			pairs[n++].value = final_value(file, entry);
		}
	}
	draft.pair_count = n;
	if (!spoilt)
		source_add_job(file->source, &draft, lines);
}

static int by_line(const void *a, const void *b)
{
	const struct job_def *const *left = a, *const *right = b;

	return (int)(*left)->line - (int)(*right)->line;
}

static void add_jobs(struct jobfile *file)
{
	struct entry *entry, *next, *end = file->entries + file->count;
	struct job_file *result = file->source->file;

	for (entry = file->entries; entry < end; entry++)
		classify(file, entry);
	qsort(file->entries, file->count, sizeof(*entry), by_kind_group_line);

	for (entry = file->entries; entry < end && entry->kind == OTHER;)
		entry++;
	file->aliases = entry;
	check_aliases(file);

	for (entry += file->alias_count; entry < end; entry = next) {
		for (next = entry; next < end && !by_group(entry, next);)
			next++;
		add_job(file, entry, next - entry);
	}
	if (result->job_count)
		qsort(result->jobs, result->job_count, sizeof(void *), by_line);
}

void jobfile_parse(struct source *source)
{
	struct jobfile file = {
		.source = source,
		.section = "",
		.enabled = true,
	};

	if (read_entries(&file) && file.count)
		add_jobs(&file);
	while (file.count)
		free(file.entries[--file.count].text);
	free(file.entries);
}
