// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Parsing a line of JSON so that a lack of memory is only an error.
 *
 * jansson 2.14 keeps one buffer for all tokens. If it cannot double that, it
 * drops a byte and goes on, to return a wrong string, abort or overrun the heap.
 * Its allocator is the program's to set. So the line is fed to it as
 * ["PADDING",LINE]: the buffer does all its growing within the padding, where a
 * dropped byte is harmless and the input can still be cut off.
 */
#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "client.h"

/* As a power of two, the padding ends just after a doubling. */
#define LEAST_PADDING 16

struct piece {
	const char *text; /* NULL for the padding */
	size_t length;
};

/* jansson asks for more only when it has used all that it was given. */
static size_t feed(void *buffer, size_t room, void *cursor)
{
	struct piece **next = cursor, *piece = *next;
	size_t length = MIN(room, piece->length);

	if (!length || errno == ENOMEM)
		return 0;
	if (piece->text) {
		memcpy(buffer, piece->text, length);
		piece->text += length;
	} else {
		memset(buffer, ' ', length);
	}
	piece->length -= length;
	*next += !piece->length;
	return length;
}

int kt_parse_line(json_t **value, const char *line, size_t length)
{
	struct piece pieces[] = {
		{ "[\"", 2 }, { NULL, LEAST_PADDING },
		{ "\",", 2 }, { line, length },
		{ "]", 1 },   {},
	};
	struct piece *next = pieces;
	json_t *pair;

	while (2 * pieces[1].length <= length)
		pieces[1].length *= 2;

	/* Only errno tells a lack of memory from bad syntax. */
	errno = 0;
	pair = json_load_callback(feed, &next, 0, NULL);
	*value = NULL;
	if (!pair)
		return errno == ENOMEM ? -ENOMEM : -EPROTO;
	if (json_array_size(pair) == 2)
		*value = json_incref(json_array_get(pair, 1));
	json_decref(pair);
	return *value ? 0 : -EPROTO;
}
