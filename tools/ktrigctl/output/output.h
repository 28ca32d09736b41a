/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Messages, exit statuses, colour and JSON lines. */
#ifndef KTRIGCTL_OUTPUT_H
#define KTRIGCTL_OUTPUT_H

#include <jansson.h>
#include <ktrigger/error.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

/* Bad usage or a bad value. Any other failure is EXIT_FAILURE. */
#define EXIT_USAGE 2

/*
 * Print one line on stderr, made safe for a terminal. fail() then exits with
 * EXIT_FAILURE, and bad_value() with EXIT_USAGE.
 */
void vreport(const char *format, va_list arguments)
	__attribute__((format(printf, 1, 0)));
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void fail(const char *format, ...)
	__attribute__((format(printf, 1, 2)));
_Noreturn void bad_value(const char *format, ...)
	__attribute__((format(printf, 1, 2)));

/* Exit with the library's message: by bad_value() if a value is at fault. */
_Noreturn void fail_with(const struct ktrigger_error *error);

/* Report an error or a notice about a job file; @line is zero for all of it. */
void report_in_file(const char *file, unsigned int line, bool error,
		    const char *message);

/* Return what was just allocated, or exit if it is NULL. */
void *must(void *allocated) __attribute__((returns_nonnull));

/* As sprintf(), into a string that is to be freed. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *vformatted(const char *format, va_list arguments)
	__attribute__((format(printf, 1, 0)));

/* A copy of @text, to be freed, with whatever is not printable as \xNN. */
char *safe_text(const char *text);

enum colour {
	PLAIN,
	BOLD,
	DIM,
	RED,
	GREEN,
	YELLOW,
	CYAN
};

/* Whether @stream is a terminal that can redraw a line. */
bool is_screen(FILE *stream);

/* The escape sequence, or "" unless @stream is a terminal that wants colour. */
const char *colour(FILE *stream, enum colour which);

/* Print a line of "label value", with the value made safe for a terminal. */
void print_field(const char *label, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* A JSON string, escaped as by safe_text() if it is not UTF-8; or null. */
json_t *json_text(const char *text);

/* Print @object on one line, and release it. */
void print_json(json_t *object);

/* Exit with a message unless all that was printed has been written. */
void flush_output(void);

#endif /* KTRIGCTL_OUTPUT_H */
