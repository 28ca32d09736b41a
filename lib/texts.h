/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Copying a caller's optional strings into the tail of one allocation. */
#ifndef KT_TEXTS_H
#define KT_TEXTS_H

#include <string.h>

static inline size_t kt_text_size(const char *text)
{
	return text ? strlen(text) + 1 : 0;
}

/* Copy *@text to @room, point it at the copy, and return the room left. */
static inline char *kt_text_keep(char *room, const char **text)
{
	size_t size = kt_text_size(*text);

	if (size)
		*text = memcpy(room, *text, size);
	return room + size;
}

#endif /* KT_TEXTS_H */
