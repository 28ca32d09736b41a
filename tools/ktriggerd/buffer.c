// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A queue of bytes that grows. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base.h"
#include "buffer.h"

void buffer_append(struct buffer *buffer, const void *bytes, size_t length)
{
	size_t held = buffer_length(buffer);

	if (!length)
		return;
	if (buffer->end + length > buffer->capacity) {
		if (buffer->start)
			memmove(buffer->bytes, buffer->bytes + buffer->start,
				held);
		buffer->start = 0;
		buffer->end = held;
		buffer->capacity = 2 * (held + length);
		buffer->bytes = need(realloc(buffer->bytes, buffer->capacity));
	}
	memcpy(buffer->bytes + buffer->end, bytes, length);
	buffer->end += length;
}

void buffer_consume(struct buffer *buffer, size_t length)
{
	buffer->start += length;
	if (!buffer_length(buffer)) {
		free(buffer->bytes);
		*buffer = (struct buffer){};
	}
}

int buffer_send(struct buffer *buffer, int fd)
{
	ssize_t sent;

	if (!buffer_length(buffer))
		return 0;
	sent = send(fd, buffer->bytes + buffer->start, buffer_length(buffer),
		    MSG_DONTWAIT | MSG_NOSIGNAL);
	if (sent < 0)
		return errno == EAGAIN ? 0 : -errno;
	buffer_consume(buffer, sent);
	return 0;
}
