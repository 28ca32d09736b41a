// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One use of a plugin: its services, and its place in a scheduler. */
#include <errno.h>
#include <ktrigger/plugin.h>
#include <ktrigger/pool.h>
#include <ktrigger/scope.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"

/* Nothing here changes after the start, so it needs no lock. */
struct instance {
	struct ktrigger_instance self; /* first, so that it stands for all */
	const struct ktrigger_plugin *plugin;
	struct ktrigger_instance_config config;
	struct ktrigger_scope *scope;
};

static struct instance *instance_of(struct ktrigger_instance *self)
{
	return (struct instance *)self;
}

/* The value in @setting, KEY=VALUE, if its key is @name. */
static const char *value_for(const char *setting, const char *name)
{
	size_t length = strlen(name);

	if (strncmp(setting, name, length) != 0 || setting[length] != '=')
		return NULL;
	return setting + length + 1;
}

static const char *given(const struct instance *instance, const char *name)
{
	const char *const *setting = instance->config.parameters;

	for (; setting && *setting; setting++)
		if (value_for(*setting, name))
			return value_for(*setting, name);
	return NULL;
}

static const char *get_parameter(struct ktrigger_instance *self,
				 const char *name)
{
	const struct instance *instance = instance_of(self);
	const struct ktrigger_parameter *declared;

	for (declared = instance->plugin->parameters;
	     declared && declared->name; declared++)
		if (!strcmp(declared->name, name))
			return given(instance, name) ?: declared->fallback;
	return NULL;
}

static void __attribute__((format(printf, 2, 0)))
make_line(struct ktrigger_error *line, const char *format, va_list arguments)
{
	char text[sizeof(line->message)];
	size_t length;

	vsnprintf(text, sizeof(text), format, arguments);
	length = strlen(text);
	if (length && text[length - 1] == '\n')
		text[length - 1] = '\0';
	kt_fail(line, 0, "%s", text);
}

static void __attribute__((format(printf, 3, 4)))
write_log(struct ktrigger_instance *self, int level, const char *format, ...)
{
	const struct ktrigger_instance_config *to = &instance_of(self)->config;
	struct ktrigger_error line;
	va_list arguments;

	va_start(arguments, format);
	make_line(&line, format, arguments);
	va_end(arguments);
	if (to->log)
		to->log(to->data, level, line.message);
}

static void __attribute__((format(printf, 2, 3)))
set_status(struct ktrigger_instance *self, const char *format, ...)
{
	const struct ktrigger_instance_config *to = &instance_of(self)->config;
	struct ktrigger_error line;
	va_list arguments;

	va_start(arguments, format);
	make_line(&line, format, arguments);
	va_end(arguments);
	if (to->status)
		to->status(to->data, line.message);
}

static struct ktrigger_action pooled(const struct instance *instance,
				     ktrigger_action_fn *run, void *data)
{
	return (struct ktrigger_action){
		.run = run,
		.data = data,
		.pool = instance->config.pool,
		.scope = instance->scope,
	};
}

static int submit(struct ktrigger_instance *self, ktrigger_action_fn *work,
		  void *data)
{
	const struct instance *instance = instance_of(self);
	struct ktrigger_action action = pooled(instance, work, data);

	return ktrigger_submit(instance->config.scheduler, &action);
}

static const struct ktrigger_services services = {
	.parameter = get_parameter,
	.log = write_log,
	.status = set_status,
	.now = ktrigger_realtime,
	.submit = submit,
	.released = ktrigger_released,
	.release_fd = ktrigger_release_fd,
	.sleep = ktrigger_sleep,
};

static int before_start(struct ktrigger_scope *scope, void *self)
{
	(void)scope;
	return instance_of(self)->plugin->before_start(self);
}

static int after_start(struct ktrigger_scope *scope, void *self)
{
	(void)scope;
	return instance_of(self)->plugin->after_start(self);
}

static void before_stop(struct ktrigger_scope *scope, void *self)
{
	(void)scope;
	instance_of(self)->plugin->before_stop(self);
}

static void after_stop(struct ktrigger_scope *scope, void *self)
{
	(void)scope;
	instance_of(self)->plugin->after_stop(self);
}

static int create_scope(struct instance *instance)
{
	const struct ktrigger_plugin *plugin = instance->plugin;
	const struct ktrigger_scope_hooks hooks = {
		.before_start = plugin->before_start ? before_start : NULL,
		.after_start = plugin->after_start ? after_start : NULL,
		.before_stop = plugin->before_stop ? before_stop : NULL,
		.after_stop = plugin->after_stop ? after_stop : NULL,
		.data = instance,
	};

	return ktrigger_scope_create(&instance->scope,
				     instance->config.scheduler, &hooks);
}

static int check_parameters(const struct instance *instance,
			    struct ktrigger_error *error)
{
	const struct ktrigger_parameter *all = instance->plugin->parameters;
	const char *const *setting = instance->config.parameters;
	const struct ktrigger_parameter *declared;

	for (; setting && *setting; setting++) {
		for (declared = all; declared && declared->name; declared++)
			if (value_for(*setting, declared->name))
				break;
		if (!declared || !declared->name)
			return kt_fail(error, -EINVAL,
				       "it has no parameter '%.*s'",
				       (int)strcspn(*setting, "="), *setting);
	}
	for (declared = all; declared && declared->name; declared++)
		if (declared->required && !given(instance, declared->name))
			return kt_fail(error, -EINVAL,
				       "it needs the parameter '%s'",
				       declared->name);
	return 0;
}

static int call_init(struct instance *instance, struct ktrigger_error *error)
{
	struct ktrigger_error why = {};
	int err = 0;

	if (instance->plugin->init)
		err = instance->plugin->init(&instance->self, &why);
	if (err >= 0)
		return 0;
	return kt_fail(error, err, "its init failed: %.400s",
		       *why.message ? why.message : strerror(-err));
}

int ktrigger_instance_start(struct ktrigger_instance **instance,
			    const struct ktrigger_plugin *plugin,
			    const struct ktrigger_instance_config *config,
			    struct ktrigger_error *error)
{
	struct instance *made;
	int err;

	if (!config->scheduler || !config->pool)
		return kt_fail(error, -EINVAL,
			       "a plugin needs a scheduler and a pool");
	made = calloc(1, sizeof(*made));
	if (!made)
		return kt_fail(error, -ENOMEM, "out of memory");
	made->self.services = &services;
	made->self.name = config->name ?: "";
	made->self.zone = config->zone;
	made->plugin = plugin;
	made->config = *config;

	if (create_scope(made))
		err = kt_fail(error, -ENOMEM, "out of memory");
	else
		err = check_parameters(made, error) ?: call_init(made, error);
	if (err) {
		ktrigger_scope_destroy(made->scope);
		free(made);
		return err;
	}

	err = ktrigger_scope_start(made->scope);
	if (err) {
		ktrigger_instance_stop(&made->self);
		return kt_fail(error, err, "a hook refused to start it: %s",
			       strerror(-err));
	}
	*instance = &made->self;
	return 0;
}

void ktrigger_instance_stop(struct ktrigger_instance *instance)
{
	struct instance *whole = instance_of(instance);

	if (!whole)
		return;
	ktrigger_scope_stop(whole->scope);
	if (whole->plugin->exit)
		whole->plugin->exit(instance);
	ktrigger_scope_destroy(whole->scope);
	free(whole);
}

static uint64_t call_next(void *self, uint64_t after)
{
	return instance_of(self)->plugin->next(self, after);
}

int ktrigger_instance_schedule(struct ktrigger_instance *instance,
			       struct ktrigger_schedule *schedule,
			       struct ktrigger_error *error)
{
	if (!instance_of(instance)->plugin->next)
		return kt_fail(error, -EOPNOTSUPP, "it has no schedule");
	*schedule = (struct ktrigger_schedule){
		.name = instance->name,
		.calendar = call_next,
		.data = instance,
	};
	return 0;
}

static void call_run(const struct ktrigger_event *event)
{
	struct instance *instance = event->data;
	int result = instance->plugin->run(&instance->self, event);

	if (instance->config.finished)
		instance->config.finished(instance->config.data, event, result);
}

int ktrigger_instance_action(struct ktrigger_instance *instance,
			     struct ktrigger_action *action,
			     struct ktrigger_error *error)
{
	struct instance *whole = instance_of(instance);

	if (!whole->plugin->run)
		return kt_fail(error, -EOPNOTSUPP, "it has no action");
	*action = pooled(whole, call_run, whole);
	return 0;
}
