// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The log: a line for each message, on stderr. */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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

/* The variable is also inherited by those whose stderr goes elsewhere. */
static bool logs_to_journal(void)
{
	const char *stream = getenv("JOURNAL_STREAM");
	struct stat file;
	char ours[48];

	if (!stream || fstat(STDERR_FILENO, &file))
		return false;
	snprintf(ours, sizeof(ours), "%ju:%ju", (uintmax_t)file.st_dev,
		 (uintmax_t)file.st_ino);
	return !strcmp(stream, ours);
}

static void __attribute__((format(printf, 2, 0)))
print(int level, const char *format, va_list arguments)
{
	struct ktrigger_error safe;
	char text[sizeof(safe.message)];

	vsnprintf(text, sizeof(text), format, arguments);
	kt_fail(&safe, 0, "%s", text);
	if (logs_to_journal())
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

void log_job(int level, uid_t owner, const char *name, const char *format, ...)
{
	struct ktrigger_error text;
	va_list arguments;

	if (level > threshold)
		return;
	va_start(arguments, format);
	vsnprintf(text.message, sizeof(text.message), format, arguments);
	va_end(arguments);
	if (owner && owner != geteuid())
		log_at(level, "%u/%s: %s", owner, name, text.message);
	else
		log_at(level, "%s: %s", name, text.message);
}

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print(LOG_ERR, format, arguments);
	va_end(arguments);
	exit(EXIT_FAILURE);
}
