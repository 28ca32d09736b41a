/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Gathering the keys of a job to add. Each call fails with -EINVAL or -ENOMEM. */
#ifndef KT_JOB_KEYS_H
#define KT_JOB_KEYS_H

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"

/* As in a job file, case does not matter in @key. NULL if it is not set. */
static inline const char *kt_keys_get(json_t *keys, const char *key)
{
	const char *each;
	json_t *value;

	json_object_foreach(keys, each, value)
		if (!strcasecmp(each, key))
			return json_string_value(value);
	return NULL;
}

/* Does nothing without a @value. */
static inline int kt_keys_set(json_t *keys, const char *key, const char *value,
			      struct ktrigger_error *error)
{
	if (!value)
		return 0;
	if (json_object_get(keys, key))
		return kt_fail(error, -EINVAL, "%s is given twice", key);
	errno = 0;
	if (!json_object_set_new(keys, key, json_string(value)))
		return 0;
	if (errno == ENOMEM)
		return kt_fail(error, -ENOMEM, "out of memory");
	return kt_fail(error, -EINVAL,
		       "%s: a job's keys and values must be UTF-8", key);
}

/* @pair is KEY=VALUE, and @prefix goes before its key. */
static inline int kt_keys_set_pair(json_t *keys, const char *prefix,
				   const char *pair,
				   struct ktrigger_error *error)
{
	const char *equals = strchr(pair, '=');
	char *key;
	int err;

	if (!equals || equals == pair)
		return kt_fail(error, -EINVAL, "\"%s\" is not KEY=VALUE", pair);
	if (asprintf(&key, "%s%.*s", prefix, (int)(equals - pair), pair) < 0)
		return kt_fail(error, -ENOMEM, "out of memory");
	err = kt_keys_set(keys, key, equals + 1, error);
	free(key);
	return err;
}

/* @argv ends with NULL, or is NULL. */
static inline int kt_keys_set_argv(json_t *keys, const char *const *argv,
				   struct ktrigger_error *error)
{
	char key[32];
	int err = 0;

	for (int i = 0; !err && argv && argv[i]; i++) {
		snprintf(key, sizeof(key), "argv.%d", i);
		err = kt_keys_set(keys, key, argv[i], error);
	}
	return err;
}

#endif /* KT_JOB_KEYS_H */
