/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the files of this folder share. */
#ifndef JOBFILES_INTERNAL_H
#define JOBFILES_INTERNAL_H

#include <errno.h>
#include <ktrigger/calendar.h>
#include <string.h>

#include "fail.h"
#include "jobfiles.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define ALPHANUMERIC \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS

#define DEFAULT_SHELL "/bin/sh"

static inline int out_of_memory(struct ktrigger_error *error)
{
	return kt_fail(error, -ENOMEM, "out of memory");
}

static inline bool made_of(const char *text, const char *allowed)
{
	return *text && !text[strspn(text, allowed)];
}

/* What follows @prefix, in any case, at the start of @text; or NULL. */
static inline const char *after_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncasecmp(text, prefix, length) ? NULL : text + length;
}

static inline bool is_quote(char character)
{
	return character == '\'' || character == '"';
}

/* zones.c: a job's zone and cron expression, which follow changes to tzdata. */

/* @zone is NULL for the system's. */
int calendar_new(struct job_calendar **result, struct job_zones *zones,
		 const char *zone, struct ktrigger_error *error);
/* @text must outlive the calendar. */
int calendar_set_cron(struct job_calendar *calendar, const char *text,
		      struct ktrigger_error *error);
const struct ktrigger_cron *calendar_cron(const struct job_calendar *calendar);
void calendar_free(struct job_calendar *calendar);

/* keys.c */

/* The usual spelling of one of the fixed keys; any other comes back as is. */
const char *key_spelling(const char *name);
bool key_is_known(const char *name);
bool is_mail_address(const char *text);

/* Fill in @def from its pairs. On failure @culprit may name a key. */
int keys_apply(struct job_def *def, struct job_zones *zones,
	       const char **culprit, struct ktrigger_error *error);

/* environment.c */

/*
 * A line NAME=VALUE of a crontab. A job holds the newest one above it, and
 * through that all the rest, so no job needs a copy.
 */
struct job_variable {
	struct job_variable *older;
	unsigned int references;
	char text[];
};

/* The new variable takes over the caller's reference to @older. */
struct job_variable *variable_new(struct job_variable *older, const char *name,
				  const char *value);
struct job_variable *variable_ref(struct job_variable *variable);
void variable_unref(struct job_variable *variable);
bool variables_equal(const struct job_variable *a,
		     const struct job_variable *b);

/* system_variables.c */

/* Put what cron's jobs get from PAM on top of *@list. False: out of memory. */
bool variables_of_system(struct job_variable **list);

/* source.c: a file being read. */

struct source {
	const struct job_reader *reader;
	struct job_file *file;
	uid_t owner;
	char *rest; /* the text that next_line() has yet to give */
	char separator;
	unsigned int line;
	size_t notice_count;
	bool out_of_memory;
};

/* Read all of @fd. Returns the text to be freed, or NULL after an error. */
char *source_load(struct source *source, int fd);

/* The next line, less its indent and its ending, or NULL. It may be changed. */
char *next_line(struct source *source);
void trim_end(char *text);

void file_error(struct source *source, unsigned int line, const char *format,
		...) __attribute__((format(printf, 3, 4)));
void file_notice(struct source *source, unsigned int line, const char *format,
		 ...) __attribute__((format(printf, 3, 4)));

/* Make room for one more element after the @count in the array *@array. */
bool source_grow(struct source *source, void *array, size_t count, size_t size);

/*
 * Add a job to the file and return it, or record why not. @lines has the line
 * of each pair, and is NULL for a crontab.
 */
struct job_def *source_add_job(struct source *source, struct job_draft *draft,
			       const unsigned int *lines);

/* jobfile.c and crontab.c */
void jobfile_parse(struct source *source);
void crontab_parse(struct source *source);

#endif /* JOBFILES_INTERNAL_H */
