// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A job's variables, and the environment of a run. */
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

#define DEFAULT_PATH "/usr/bin:/bin"

struct job_variable *variable_new(struct job_variable *older, const char *name,
				  const char *value)
{
	size_t size = strlen(name) + strlen(value) + 2;
	struct job_variable *variable = malloc(sizeof(*variable) + size);

	if (!variable)
		return NULL;
	variable->older = older;
	variable->references = 1;
	snprintf(variable->text, size, "%s=%s", name, value);
	return variable;
}

struct job_variable *variable_ref(struct job_variable *variable)
{
	if (variable)
		variable->references++;
	return variable;
}

void variable_unref(struct job_variable *variable)
{
	while (variable && !--variable->references) {
		struct job_variable *older = variable->older;

		free(variable);
		variable = older;
	}
}

bool variables_equal(const struct job_variable *a, const struct job_variable *b)
{
	while (a && b && !strcmp(a->text, b->text)) {
		a = a->older;
		b = b->older;
	}
	return a == b;
}

/* Built in two passes: the first, with no @list, only measures. */
struct environment {
	char **list;
	char *end;
	size_t count;
	size_t size;
};

/* Add NAME=@value, or with no @value all of @name, unless the name is taken. */
static void offer(struct environment *env, const char *name, const char *value)
{
	size_t i, length = strcspn(name, "=");

	value = value ?: name + length + 1;
	if (!env->list) {
		env->size += length + strlen(value) + 2;
		env->count++;
		return;
	}
	for (i = 0; i < env->count; i++)
		if (!strncmp(env->list[i], name, length) &&
		    env->list[i][length] == '=')
			return;
	env->list[env->count++] = env->end;
	env->end = mempcpy(env->end, name, length);
	env->end = stpcpy(stpcpy(env->end, "="), value) + 1;
}

/* Strongest first. As under cron, a job cannot change its LOGNAME. */
static void offer_all(struct environment *env, const struct job_def *def,
		      const char *const *extra)
{
	const struct job_variable *variable;
	size_t i;

	for (; extra && *extra; extra++)
		offer(env, *extra, NULL);
	for (variable = def->variables; variable; variable = variable->older)
		if (strncmp(variable->text, "LOGNAME=", 8) != 0)
			offer(env, variable->text, NULL);
	for (i = 0; i < def->pair_count; i++) {
		const char *name = after_prefix(def->pairs[i].key, "env.");

		if (name && strcmp(name, "LOGNAME") != 0)
			offer(env, name, def->pairs[i].value);
	}
	offer(env, "SHELL", def->shell);
	offer(env, "PATH", DEFAULT_PATH);
}

char **job_def_environment(const struct job_def *def, const char *const *extra)
{
	struct environment env = {};

	offer_all(&env, def, extra);
	env.list = malloc((env.count + 1) * sizeof(*env.list) + env.size);
	if (!env.list)
		return NULL;
	env.end = (char *)(env.list + env.count + 1);
	env.count = 0;
	offer_all(&env, def, extra);
	env.list[env.count] = NULL;
	return env.list;
}
