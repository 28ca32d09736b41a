// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Messages, exit statuses, colour and JSON lines. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

#include "output.h"

void *must(void *allocated)
{
	if (!allocated) {
		fputs("ktrigctl: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	return allocated;
}

char *vformatted(const char *format, va_list arguments)
{
	char *text;

	return must(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *formatted(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = vformatted(format, arguments);
	va_end(arguments);
	return text;
}

char *safe_text(const char *text)
{
	size_t left = strlen(text);
	char *copy = must(malloc(4 * left + 1));
	char *end = copy;

	while (left) {
		mbstate_t state = {};
		wchar_t character;
		size_t size = mbrtowc(&character, text, left, &state);

		if (size <= left && iswprint(character)) {
			end = mempcpy(end, text, size);
		} else {
			end += sprintf(end, "\\x%02x", (unsigned char)*text);
			size = 1;
		}
		text += size;
		left -= size;
	}
	*end = '\0';
	return copy;
}

bool is_screen(FILE *stream)
{
	return isatty(fileno(stream)) && strcmp(getenv("TERM") ?: "", "dumb");
}

const char *colour(FILE *stream, enum colour which)
{
	static const char *const sequences[] = {
		[PLAIN] = "\033[0m",  [BOLD] = "\033[1m",
		[DIM] = "\033[2m",    [RED] = "\033[31m",
		[GREEN] = "\033[32m", [YELLOW] = "\033[33m",
		[CYAN] = "\033[36m",
	};
	const char *refused = getenv("NO_COLOR") ?: "";

	return *refused || !is_screen(stream) ? "" : sequences[which];
}

void vreport(const char *format, va_list arguments)
{
	char *message = vformatted(format, arguments);
	char *safe = safe_text(message);

	/* Where both streams go to one place, keep them in order. */
	fflush(stdout);
	fprintf(stderr, "%sktrigctl:%s %s\n", colour(stderr, BOLD),
		colour(stderr, PLAIN), safe);
	free(safe);
	free(message);
}

void report(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vreport(format, arguments);
	va_end(arguments);
}

void fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vreport(format, arguments);
	va_end(arguments);
	exit(EXIT_FAILURE);
}

void bad_value(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vreport(format, arguments);
	va_end(arguments);
	exit(EXIT_USAGE);
}

void fail_with(const struct ktrigger_error *error)
{
	if (error->code == -EINVAL || error->code == -ERANGE)
		bad_value("%s", error->message);
	fail("%s", error->message);
}

void report_in_file(const char *file, unsigned int line, bool error,
		    const char *message)
{
	const char *kind = error ? "error" : "notice";

	if (line)
		report("%s:%u: %s: %s", file, line, kind, message);
	else
		report("%s: %s: %s", file, kind, message);
}

void print_field(const char *label, const char *format, ...)
{
	va_list arguments;
	char *value, *safe;

	va_start(arguments, format);
	value = vformatted(format, arguments);
	va_end(arguments);
	safe = safe_text(value);
	printf("%s%-9s%s %s\n", colour(stdout, BOLD), label,
	       colour(stdout, PLAIN), safe);
	free(safe);
	free(value);
}

json_t *json_text(const char *text)
{
	json_t *string;

	if (!text)
		return json_null();

	string = json_string(text);
	if (!string) {
		char *safe = safe_text(text);

		string = json_string(safe);
		free(safe);
	}
	return must(string);
}

void print_json(json_t *object)
{
	/* ASCII only, or a C1 control could reach a terminal. */
	json_dumpf(must(object), stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
	putchar('\n');
	json_decref(object);
}

void flush_output(void)
{
	if (fflush(stdout))
		fail("cannot write the output: %s", strerror(errno));
	if (ferror(stdout))
		fail("cannot write all of the output");
}
