// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The words for a failure. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "fail.h"

#define LIMIT(what, name)                                        \
	"the limit on " what " is reached; root can raise " name \
	" in /sys/module/ktrigger/parameters"

size_t kt_printable_length(const char *text)
{
	/* Below these lie overlong forms, and the C1 controls. */
	static const unsigned int least[] = { [2] = 0xa0, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t length = 2 + (*bytes >= 0xe0) + (*bytes >= 0xf0);
	unsigned int code = *bytes & (0xff >> length);

	if (*bytes < 0xc0)
		return *bytes >= ' ' && *bytes < 0x7f;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff ||
	    (code >= 0xd800 && code < 0xe000))
		return 0;
	return length;
}

/* Even from good text, a limit such as "%.64s" can leave half a character. */
static void replace_unprintable(char *text)
{
	while (*text) {
		size_t length = kt_printable_length(text);

		if (length)
			text += length;
		else
			*text++ = '?';
	}
}

int kt_fail(struct ktrigger_error *error, int code, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return code;

	error->code = code;
	va_start(arguments, format);
	vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);
	replace_unprintable(error->message);
	return code;
}

const char *ktrigger_strerror(int code)
{
	switch (code) {
	case -ENOENT:
		return "no such trigger: it was cancelled, or has fired for the last time";
	case -ENODEV:
		return "the schedule was destroyed";
	case -ERANGE:
		return "the deadline lies past the end of the clock";
	case -EFBIG:
		return "the schedule is full; spread the triggers over several";
	case -EALREADY:
		return "already running: the scheduler has a driver, or the trigger's last work has not ended";
	case -ESHUTDOWN:
		return "the scope is stopped, or the pool was destroyed";
	case -EDEADLK:
		return "a scope cannot be started or stopped from its own callbacks";
	case -EAGAIN:
		return "not now: nothing is due, the pool is full, or no thread can be started";
	case -ETIMEDOUT:
		return "no firing came in time";
	case -EBADF:
		return "the handle was opened without that access, or a descriptor is not open";
	case -EOPNOTSUPP:
		return "not possible on this engine, or on this kind of schedule";
	case -EDQUOT:
		return LIMIT("the owner's triggers",
			     "user_triggers or root_triggers");
	case -ENOSPC:
		return LIMIT("all users' triggers", "total_triggers");
	case -EMFILE:
		return LIMIT("the owner's schedules",
			     "user_schedules or root_schedules");
	case -ENFILE:
		return LIMIT("all users' schedules", "total_schedules");
	case -EBUSY:
		return LIMIT(
			"the rate of the owner's periodic eventfd triggers",
			"user_rate or root_rate");
	case -EUSERS:
		return LIMIT("the rate of all users' periodic eventfd triggers",
			     "total_rate");
	case -ENOBUFS:
		return LIMIT("memory",
			     "user_memory, root_memory or total_memory");
	default:
		return strerrordesc_np(-code) ?: "unknown error";
	}
}
