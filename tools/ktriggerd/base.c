// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Small things that every part of the daemon uses. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base.h"
#include "log.h"

void *need(void *allocated)
{
	if (!allocated)
		die("out of memory");
	return allocated;
}

void need_success(int result)
{
	if (result < 0)
		die("cannot go on: %s", strerror(-result));
}

char *format_text(const char *format, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	return need(length < 0 ? NULL : text);
}

void set_text(char **place, const char *text)
{
	char *copy = text ? need(strdup(text)) : NULL;

	free(*place);
	*place = copy;
}

uint64_t hash_text(uint64_t hash, const char *text)
{
	text = text ?: "";
	do {
		hash = (hash + (unsigned char)*text + 1) * 0x9e3779b97f4a7c15;
		hash ^= hash >> 29;
	} while (*text++);
	return hash;
}
