// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reading the file of add --file: TIME or +DURATION, a tab, a cookie. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "../output/format.h"
#include "../output/output.h"
#include "../output/progress.h"
#include "../when.h"
#include "import.h"

#define MAX_LINE 4096
#define BUFFER_SIZE 65536
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/**
 * struct reader - a file being read. getc() would cost a fifth of the whole.
 * @file: what has been read
 * @room: for how many lines @file has room
 * @zone: of local times
 * @now: what "the next 17:00" counts from
 * @fd: the file
 * @number: of the line in hand
 * @after_return: the last line ended with CR, so an LF now is part of that
 * @ended: the file has no more than @buffer holds
 * @next: the start of the next line, in @buffer
 * @end: the end of what @buffer holds, where there is a zero
 * @buffer: the latest part of the file
 */
struct reader {
	struct trigger_file *file;
	size_t room;
	const struct ktrigger_zone *zone;
	uint64_t now;
	int fd;
	size_t number;
	bool after_return;
	bool ended;
	char *next;
	char *end;
	char buffer[BUFFER_SIZE + sizeof(BYTE_ORDER_MARK)];
};

static _Noreturn __attribute__((format(printf, 2, 3))) void
bad_line(const struct reader *reader, const char *format, ...)
{
	char cause[sizeof(struct ktrigger_error)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	end_progress();
	bad_value("%s: line %zu: %s; nothing was added", reader->file->name,
		  reader->number, cause);
}

/* Read more after what is left. */
static void refill(struct reader *reader)
{
	size_t kept = reader->end - reader->next;
	ssize_t size;

	memmove(reader->buffer, reader->next, kept);
	size = read(reader->fd, reader->buffer + kept, BUFFER_SIZE - kept);
	if (size < 0) {
		int cause = errno;

		end_progress();
		fail("cannot read %s: %s; nothing was added",
		     reader->file->name, strerror(cause));
	}
	reader->next = reader->buffer;
	reader->end = reader->buffer + kept + size;
	*reader->end = '\0';
	reader->ended = !size;
}

/* The next line, or NULL. It ends with LF, CR, both, or the file. */
static char *read_line(struct reader *reader)
{
	char *line, *end;

	reader->number++;
	for (;;) {
		if (reader->after_return && reader->next < reader->end) {
			reader->next += *reader->next == '\n';
			reader->after_return = false;
		}
		line = reader->next;
		end = strchrnul(line, '\n');
		end = memchr(line, '\r', end - line) ?: end;
		if (end - line > MAX_LINE)
			bad_line(reader, "longer than %d bytes", MAX_LINE);
		if (end < reader->end || reader->ended)
			break;
		refill(reader);
	}
	if (end == reader->end) {
		reader->next = end;
		return *line ? line : NULL;
	}
	if (!*end)
		bad_line(
			reader,
			"a zero byte, as in a UTF-16 or binary file; save it as UTF-8 text");
	reader->after_return = *end == '\r';
	reader->next = end + 1;
	*end = '\0';
	return line;
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

/* An empty cell in quotes is as blank as one without. */
static char *skip_blanks(char *text)
{
	for (;;) {
		if (is_blank(*text))
			text++;
		else if (text[0] == '"' && text[1] == '"')
			text += 2;
		else
			return text;
	}
}

/* Cut off the field at *@rest, less the quotes that a spreadsheet may add. */
static char *take_field(char **rest)
{
	char *field = *rest;
	char *end = strchrnul(field, '\t');

	*rest = skip_blanks(end);
	while (end > field && end[-1] == ' ')
		end--;
	if (end - field >= 2 && *field == '"' && end[-1] == '"') {
		field++;
		end--;
	}
	*end = '\0';
	return field;
}

static void parse_time(struct reader *reader, const char *text,
		       struct line *line)
{
	struct trigger_file *file = reader->file;
	struct ktrigger_error error;
	uint64_t time;

	line->relative = *text == '+';
	if (line->relative ? ktrigger_duration_parse(text + 1, &time, &error) :
			     ktrigger_time_parse(text, reader->zone,
						 reader->now, &time, &error))
		bad_line(reader, "%s", error.message);
	line->time = time;
	if (line->relative && time > file->longest) {
		file->longest = time;
		file->longest_at = reader->number;
	}
}

static struct line *new_line(struct reader *reader)
{
	struct trigger_file *file = reader->file;

	if (file->count == KTRIGGER_MAX_TRIGGERS)
		bad_line(reader, "a schedule holds at most %s triggers",
			 grouped(KTRIGGER_MAX_TRIGGERS).text);
	if (file->count == reader->room) {
		reader->room = 2 * reader->room ?: 1024;
		file->lines = must(reallocarray(file->lines, reader->room,
						sizeof(*file->lines)));
	}
	show_progress("Reading", file->count, 0);
	return &file->lines[file->count++];
}

static void parse_line(struct reader *reader, char *rest)
{
	char *time, *cookie;
	struct line line = {};

	/* On any line, since files get joined. */
	if (!memcmp(rest, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		rest += strlen(BYTE_ORDER_MARK);
	rest = skip_blanks(rest);
	if (!*rest || *rest == '#')
		return;

	time = take_field(&rest);
	if (!*rest)
		bad_line(reader, "expected a tab and a cookie after '%.80s'",
			 time);
	cookie = take_field(&rest);
	parse_time(reader, time, &line);
	if (!read_number(cookie, &line.cookie))
		bad_line(
			reader,
			"the cookie '%.80s' is not a whole number from 0 to 2^64 - 1",
			cookie);
	if (*rest && *rest != '#')
		bad_line(reader, "'%.80s' follows the cookie", rest);
	*new_line(reader) = line;
}

void read_trigger_file(struct trigger_file *file, const char *path,
		       const struct ktrigger_zone *zone)
{
	bool piped = !strcmp(path, "-");
	struct reader reader = {
		.file = file,
		.zone = zone,
		.fd = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC),
		.now = read_clock(CLOCK_REALTIME),
	};

	if (reader.fd < 0)
		fail("cannot open %s: %s", path, strerror(errno));
	*file = (struct trigger_file){ .name = piped ? "standard input" :
						       path };
	reader.next = reader.end = reader.buffer;
	for (char *line; (line = read_line(&reader));)
		parse_line(&reader, line);
	if (!piped)
		close(reader.fd);
}
