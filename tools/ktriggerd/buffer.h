/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A queue of bytes that grows. */
#ifndef KTRIGGERD_BUFFER_H
#define KTRIGGERD_BUFFER_H

#include <stddef.h>

/* Bytes on their way to or from a socket: those from @start up to @end. */
struct buffer {
	char *bytes;
	size_t start, end, capacity;
};

static inline size_t buffer_length(const struct buffer *buffer)
{
	return buffer->end - buffer->start;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t length);

/* Drop bytes from the front. An empty buffer holds no memory. */
void buffer_consume(struct buffer *buffer, size_t length);

/* Send as much as @fd takes without blocking. */
int buffer_send(struct buffer *buffer, int fd);

#endif /* KTRIGGERD_BUFFER_H */
