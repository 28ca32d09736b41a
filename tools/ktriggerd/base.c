// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Small things that every part of the daemon uses. */
#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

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

char *path_beside_self(const char *name)
{
	char self[PATH_MAX] = "";

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0)
		die("cannot read /proc/self/exe (is /proc mounted?): %m");
	return format_text("%s/%s", dirname(self), name);
}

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
