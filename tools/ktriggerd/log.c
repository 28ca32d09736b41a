// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The log: a line for each message, on stderr. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "fail.h"
#include "log.h"

static const char *const names[] = {
	[LOG_ERR] = "error", [LOG_WARNING] = "warning", [LOG_NOTICE] = "notice",
	[LOG_INFO] = "info", [LOG_DEBUG] = "debug",
};

static int threshold = LOG_NOTICE;

bool log_set_level(const char *name)
{
	for (int level = LOG_ERR; level <= LOG_DEBUG; level++) {
		if (!strcasecmp(name, names[level])) {
			threshold = level;
			return true;
		}
	}
	return false;
}

static void __attribute__((format(printf, 2, 0)))
print(int level, const char *format, va_list arguments)
{
	struct ktrigger_error safe;
	char text[sizeof(safe.message)];

	vsnprintf(text, sizeof(text), format, arguments);
	kt_fail(&safe, 0, "%s", text);
	if (getenv("JOURNAL_STREAM") && !isatty(STDERR_FILENO))
		fprintf(stderr, "<%d>%s\n", level, safe.message);
	else
		fprintf(stderr, "ktriggerd: %s: %s\n", names[level],
			safe.message);
}

void log_at(int level, const char *format, ...)
{
	va_list arguments;

	if (level > threshold)
		return;
	va_start(arguments, format);
	print(level, format, arguments);
	va_end(arguments);
}

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print(LOG_ERR, format, arguments);
	va_end(arguments);
	exit(EXIT_FAILURE);
}
