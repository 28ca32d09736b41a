// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A file being read: its lines going in, its jobs and diagnostics coming out. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "internal.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"
#define DIAGNOSTICS_MAX 1000

bool source_grow(struct source *source, void *array, size_t count, size_t size)
{
	void **elements = array, *grown;

	/* The capacity is the next power of two. */
	if (count & (count - 1))
		return true;
	grown = reallocarray(*elements, count ? 2 * count : 1, size);
	if (grown)
		*elements = grown;
	else
		source->out_of_memory = true;
	return grown;
}

static void __attribute__((format(printf, 4, 0)))
diagnose(struct source *source, unsigned int line, bool is_error,
	 const char *format, va_list arguments)
{
	struct job_file *file = source->file;
	size_t count = file->diagnostic_count;
	struct ktrigger_error safe;
	char text[sizeof(safe.message)];
	char *message;

	/* Errors and notices are capped apart, so that neither hides the other. */
	size_t alike = is_error ? file->error_count++ : source->notice_count++;

	if (alike > DIAGNOSTICS_MAX)
		return;
	vsnprintf(text, sizeof(text), format, arguments);
	kt_fail(&safe, 0, "%s",
		alike < DIAGNOSTICS_MAX ? text :
		is_error		? "further errors are not listed" :
					  "further notices are not listed");

	if (!source_grow(source, &file->diagnostics, count,
			 sizeof(*file->diagnostics)))
		return;
	message = strdup(safe.message);
	if (!message) {
		source->out_of_memory = true;
		return;
	}
	for (; count && file->diagnostics[count - 1].line > line; count--)
		file->diagnostics[count] = file->diagnostics[count - 1];
	file->diagnostics[count] = (struct job_diagnostic){ line, is_error,
							    message };
	file->diagnostic_count++;
}

void file_error(struct source *source, unsigned int line, const char *format,
		...)
{
	va_list arguments;

	va_start(arguments, format);
	diagnose(source, line, true, format, arguments);
	va_end(arguments);
}

void file_notice(struct source *source, unsigned int line, const char *format,
		 ...)
{
	va_list arguments;

	va_start(arguments, format);
	diagnose(source, line, false, format, arguments);
	va_end(arguments);
}

/* Returns the size, which is past JOB_FILE_MAX if there is more, or -1. */
static ssize_t read_all(int fd, char **text)
{
	ssize_t size = 0, room = 0, got = 1;

	while (got > 0 && size <= JOB_FILE_MAX) {
		if (size == room) {
			char *grown;

			room = 4 * room + 4096;
			grown = realloc(*text, room);
			if (!grown)
				return -1;
			*text = grown;
		}
		got = read(fd, *text + size, room - size);
		size += got;
	}
	return got < 0 ? -1 : size;
}

static unsigned int line_of(const char *text, const char *place)
{
	unsigned int line = 1;

	for (; text < place; text++)
		line += *text == '\n';
	return line;
}

char *source_load(struct source *source, int fd)
{
	char *text = NULL;
	ssize_t size = read_all(fd, &text);
	const char *nul = size > 0 ? memchr(text, '\0', size) : NULL;

	if (size < 0) {
		file_error(source, 0, "cannot read it: %s", strerror(errno));
	} else if (size > JOB_FILE_MAX) {
		file_error(source, 0, "it is larger than %d MiB; split it",
			   JOB_FILE_MAX >> 20);
	} else if (nul) {
		file_error(
			source, line_of(text, nul),
			"a NUL byte: this is not text, or it is UTF-16; save it as UTF-8");
	} else {
		text[size] = '\0';
		source->rest = text;
		/* Among line feeds, a lone carriage return is data. */
		source->separator = strchr(text, '\n') ? '\n' : '\r';
		return text;
	}
	free(text);
	return NULL;
}

/*
 * All that inih would skip, or it could find a heading that we did not. Any line
 * may have byte-order marks, since files get joined and pasted together.
 */
static char *skip_indent(char *line)
{
	for (;; line += strlen(BYTE_ORDER_MARK)) {
		line += strspn(line, BLANKS "\f\r\v");
		if (!after_prefix(line, BYTE_ORDER_MARK))
			return line;
	}
}

char *next_line(struct source *source)
{
	char *line = source->rest, *end;

	if (!*line || source->out_of_memory)
		return NULL;
	end = strchrnul(line, source->separator);
	source->rest = *end ? end + 1 : end;
	source->line++;
	while (end > line && end[-1] == '\r')
		end--;
	*end = '\0';

	line = skip_indent(line);
	if (*line != '#' && strstr(line, NO_BREAK_SPACE))
		file_notice(
			source, source->line,
			"the line holds a no-break space (U+00A0), which does not part words");
	return line;
}

void trim_end(char *text)
{
	size_t length = strlen(text);

	while (length && strchr(BLANKS, text[length - 1]))
		text[--length] = '\0';
}

/* Making the job for root lets `check` show a draft that root will install. */
static int make_job(struct source *source, struct job_def **def,
		    struct job_draft *draft, struct ktrigger_error *error)
{
	const struct job_reader *reader = source->reader;
	int err;

	draft->owner = source->owner;
	draft->file = source->file->path;
	err = job_def_new(def, draft, reader->zones, error);
	if (err != -EPERM || !reader->inspect)
		return err;
	file_notice(source, draft->line,
		    "ktriggerd refuses this job unless root owns the file: %s",
		    error->message);
	draft->owner = 0;
	return job_def_new(def, draft, reader->zones, error);
}

struct job_def *source_add_job(struct source *source, struct job_draft *draft,
			       const unsigned int *lines)
{
	struct job_file *file = source->file;
	const struct ktrigger_cron *cron;
	struct ktrigger_error error;
	struct job_def *def;
	int err;

	if (file->job_count == JOB_FILE_JOBS_MAX) {
		file_error(source, draft->line,
			   "a file holds at most %d jobs; split it",
			   JOB_FILE_JOBS_MAX);
		return NULL;
	}
	if (!source_grow(source, &file->jobs, file->job_count, sizeof(void *)))
		return NULL;

	err = make_job(source, &def, draft, &error);
	if (err == -ENOMEM)
		source->out_of_memory = true;
	else if (err && !lines)
		file_error(source, draft->line, "%s", error.message);
	else if (err)
		file_error(source,
			   draft->bad_pair < 0 ? draft->line :
						 lines[draft->bad_pair],
			   "job %.128s: %s", draft->name, error.message);
	if (err)
		return NULL;

	cron = calendar_cron(def->calendar);
	if (cron && ktrigger_cron_remark(cron))
		file_notice(source, def->line, "%s",
			    ktrigger_cron_remark(cron));
	file->jobs[file->job_count++] = def;
	return def;
}
