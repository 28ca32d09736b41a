/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Saying why a call failed. */
#ifndef KT_FAIL_H
#define KT_FAIL_H

#include <ktrigger/error.h>
#include <stddef.h>

/* Fill in @error, which may be NULL, and return @code. */
int kt_fail(struct ktrigger_error *error, int code, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* The bytes in the first character; zero if it is a control or is not UTF-8. */
size_t kt_printable_length(const char *text);

#endif /* KT_FAIL_H */
