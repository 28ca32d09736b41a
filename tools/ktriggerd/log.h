/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The log: a line for each message, on stderr. */
#ifndef KTRIGGERD_LOG_H
#define KTRIGGERD_LOG_H

#include <stdbool.h>
#include <sys/syslog.h>
#include <sys/types.h>

/* Take error, warning, notice, info or debug. False for any other name. */
bool log_set_level(const char *name);

/* Control characters are replaced, so users' text may be part of a message. */
void log_at(int level, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* The same after a job's name: UID/NAME, if it is an ordinary user's. */
void log_job(int level, uid_t owner, const char *name, const char *format, ...)
	__attribute__((format(printf, 4, 5)));

#define log_error(...) log_at(LOG_ERR, __VA_ARGS__)
#define log_warning(...) log_at(LOG_WARNING, __VA_ARGS__)
#define log_notice(...) log_at(LOG_NOTICE, __VA_ARGS__)
#define log_info(...) log_at(LOG_INFO, __VA_ARGS__)
#define log_debug(...) log_at(LOG_DEBUG, __VA_ARGS__)

/* Log an error and exit. The store is made to survive that at any point. */
_Noreturn void die(const char *format, ...)
	__attribute__((format(printf, 1, 2)));

#endif /* KTRIGGERD_LOG_H */
