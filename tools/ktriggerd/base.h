/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Small things that every part of the daemon uses. */
#ifndef KTRIGGERD_BASE_H
#define KTRIGGERD_BASE_H

#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>
#include <sys/queue.h>

#include "read_clock.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define QUOTE(number) #number
#define STRING(number) QUOTE(number)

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

#endif /* KTRIGGERD_BASE_H */
