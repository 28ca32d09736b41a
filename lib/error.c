// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The words for an errno. */
#include <errno.h>
#include <ktrigger/error.h>
#include <string.h>

#define LIMIT(what, name)                                        \
	"the limit on " what " is reached; root can raise " name \
	" in /sys/module/ktrigger/parameters"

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
