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

static void replace_controls(unsigned char *text)
{
	for (; *text; text++) {
		/* C1 controls, in UTF-8, steer a terminal as C0 ones do. */
		if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] < 0xa0)
			text[0] = text[1] = '?';
		else if (*text < ' ' || *text == 0x7f)
			*text = '?';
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
	replace_controls((unsigned char *)error->message);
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
