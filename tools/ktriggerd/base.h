/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Small things that every part of the daemon uses. */
#ifndef KTRIGGERD_BASE_H
#define KTRIGGERD_BASE_H

#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <systemd/sd-event.h>

#include "read_clock.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define container_of(pointer, type, member) \
	((type *)((char *)(pointer)-offsetof(type, member)))

#define MILLISECOND KTRIGGER_MILLISECOND
#define SECOND KTRIGGER_SECOND

/* Pass on what was just allocated, or a result that only lack of memory spoils. */
void *need(void *allocated) __attribute__((returns_nonnull));
void need_success(int result);

char *format_text(const char *format, ...)
	__attribute__((format(printf, 1, 2), returns_nonnull));

/* Replace *@place with a copy of @text, which may be NULL. */
void set_text(char **place, const char *text);

/* Mix @text, which may be NULL, into @hash. The same on every machine. */
uint64_t hash_text(uint64_t hash, const char *text);

/* Where the program @name is, in the folder of this one. Free the result. */
char *path_beside_self(const char *name);

/* Call @handler once, after @delay. Replaces *@timer, which starts as NULL. */
void start_timer(sd_event *loop, sd_event_source **timer, uint64_t delay,
		 sd_event_time_handler_t handler, void *data);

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

#endif /* KTRIGGERD_BASE_H */
