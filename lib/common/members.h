/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Reading the members of what the daemon says. */
#ifndef KT_MEMBERS_H
#define KT_MEMBERS_H

#include <jansson.h>
#include <ktrigger/calendar.h>

/* A member that should be a string, or "". */
static inline const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

/* A member that should be an integer, or zero. */
static inline json_int_t number_of(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

/* A member that should be a time, or zero. */
static inline uint64_t time_of(const json_t *object, const char *key)
{
	const char *text = text_of(object, key);
	uint64_t time;

	if (!*text || ktrigger_time_parse(text, NULL, 0, &time, NULL))
		return 0;
	return time;
}

#endif /* KT_MEMBERS_H */
