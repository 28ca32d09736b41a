// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What holds of every job file and crontab. Only their reader is linked in, so
 * nothing here can run a job.
 */
#include "jobs.h"

#define SOME_TIME (57 * YEAR)

static struct job_file *read_input(const void *data, size_t size,
				   const struct job_reader *reader)
{
	struct job_file *file;

	write_input(data, size);
	REQUIRE(!job_files_read(&file, INPUT, reader) && file && !file->next);
	return file;
}

static void check_diagnostics(const struct job_file *file, size_t size)
{
	size_t errors = 0;

	for (size_t i = 0; i < file->diagnostic_count; i++) {
		const struct job_diagnostic *one = &file->diagnostics[i];

		REQUIRE(*one->message && is_printable(one->message));
		REQUIRE(one->line <= size && (!i || one[-1].line <= one->line));
		errors += one->error;
	}
	/* Past a thousand they are counted, and no longer listed. */
	REQUIRE(errors == file->error_count || errors > 1000);
}

static void check_slots(const struct job_def *def)
{
	uint64_t after = SOME_TIME, next;

	for (int i = 0; i < 3; i++, after = next) {
		next = job_def_next(def, SOME_TIME, after);
		if (!next)
			return;
		REQUIRE(next > after && next <= INT64_MAX);
		REQUIRE(job_def_next(def, SOME_TIME, next - 1) == next);
	}
}

/* The daemon stores a job as its pairs. */
static void check_remade(const struct job_def *def, struct job_zones *zones)
{
	struct job_draft draft = {
		.name = def->name,
		.owner = def->owner,
		.pairs = def->pairs,
		.pair_count = def->pair_count,
		.file = def->file,
	};
	struct job_def *again;

	REQUIRE(!job_def_new(&again, &draft, zones, NULL));
	REQUIRE(def->variables || job_def_equal(def, again));
	REQUIRE(job_def_next(def, 1, SOME_TIME) ==
		job_def_next(again, 1, SOME_TIME));
	job_def_unref(again);
}

static void check_address(const char *address)
{
	REQUIRE(!address || (is_printable(address) && *address != '-' &&
			     !strpbrk(address, " \"'<>;|`$\\")));
}

static void check_environment(const struct job_def *def)
{
	char **list = job_def_environment(def, (const char *[]){ NULL });

	for (char **one = list; *one; one++) {
		size_t length = strcspn(*one, "=");

		REQUIRE(length && (*one)[length]);
		for (char **other = list; other < one; other++)
			REQUIRE(strncmp(*one, *other, length + 1));
	}
	free(list);
}

static void check_job(const struct job_def *def, struct job_zones *zones)
{
	char *schedule = job_def_schedule_text(def);
	char *action = def->action_plugin ? strdup(def->action_plugin) :
					    job_def_command_text(def);

	REQUIRE(schedule && *schedule && action && *action);
	free(schedule);
	free(action);
	REQUIRE(is_printable(def->name) && !strpbrk(def->name, " ./"));
	REQUIRE(!!def->command + !!def->argv + !!def->action_plugin == 1);
	REQUIRE(!strchr(def->action_plugin ?: "", '/'));
	REQUIRE(!strchr(def->schedule_plugin ?: "", '/'));
	check_address(def->mail_to);
	check_address(def->mail_from);
	check_environment(def);
	check_slots(def);
	check_remade(def, zones);
}

/* With a byte order mark and CRLF, the file reads the same. */
static void check_from_windows(const struct job_file *file, const uint8_t *data,
			       size_t size, const struct job_reader *reader)
{
	char *text = malloc(2 * size + 8), *at;
	struct job_file *other;

	at = stpcpy(text, "\xef\xbb\xbf");
	for (size_t i = 0; i < size; i++) {
		if (data[i] == '\n')
			*at++ = '\r';
		*at++ = data[i];
	}
	other = read_input(text, at - text, reader);
	REQUIRE(other->job_count == file->job_count);
	REQUIRE(other->error_count == file->error_count);
	for (size_t i = 0; i < file->job_count; i++) {
		REQUIRE(job_def_equal(file->jobs[i], other->jobs[i]));
		REQUIRE(file->jobs[i]->line == other->jobs[i]->line);
	}
	job_files_free(other);
	free(text);
}

void check_job_file(const uint8_t *data, size_t size, enum job_format format)
{
	const struct job_reader reader = {
		.zones = job_zones_new(),
		.format = format,
	};
	struct job_file *file;

	setenv("TZ", "UTC", true);
	file = read_input(data, size, &reader);
	check_diagnostics(file, size);
	for (size_t i = 0; i < file->job_count; i++) {
		check_job(file->jobs[i], reader.zones);
		for (size_t j = 0; j < i; j++)
			REQUIRE(strcmp(file->jobs[i]->name,
				       file->jobs[j]->name));
	}
	check_from_windows(file, data, size, &reader);
	job_files_free(file);
	job_zones_free(reader.zones);
}
