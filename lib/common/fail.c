// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Messages that are safe to print, whatever text they quote. */
#include <stdarg.h>
#include <stdio.h>

#include "fail.h"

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
