/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Plugins: schedules and actions in a shared object, which runs unchanged under
 * ktriggerd or inside any program. The first half of this header is for writing
 * one, and the second for loading one. A plugin need link to nothing.
 */
#ifndef KTRIGGER_PLUGIN_H
#define KTRIGGER_PLUGIN_H

#include <ktrigger/scheduler.h>
#include <syslog.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KTRIGGER_PLUGIN_ABI 1

struct ktrigger_instance;

/* Returns zero if it succeeded, or else a negative errno. */
typedef int ktrigger_run_fn(struct ktrigger_instance *self,
			    const struct ktrigger_event *event);

/**
 * struct ktrigger_services - what a plugin may ask for, from any thread
 * @parameter: a declared parameter's value, else its fallback, which may be
 *	NULL. It lasts as long as the instance.
 * @log: write one line, at a level from LOG_ERR to LOG_DEBUG
 * @status: replace the line that `ktrigctl job list` shows
 * @now: the wall clock, in nanoseconds since 1970
 * @submit: run @work in the work pool, with @data in its event. It fails as
 *	ktrigger_submit() does, as before after_start or after before_stop.
 * @released: as ktrigger_released(); long work should ask, and return
 * @release_fd: as ktrigger_release_fd()
 * @sleep: as ktrigger_sleep()
 */
struct ktrigger_services {
	const char *(*parameter)(struct ktrigger_instance *self,
				 const char *name);
	void (*log)(struct ktrigger_instance *self, int level,
		    const char *format, ...)
		__attribute__((format(printf, 3, 4)));
	void (*status)(struct ktrigger_instance *self, const char *format, ...)
		__attribute__((format(printf, 2, 3)));
	uint64_t (*now)(void);
	int (*submit)(struct ktrigger_instance *self, ktrigger_action_fn *work,
		      void *data);
	bool (*released)(const struct ktrigger_event *event);
	int (*release_fd)(const struct ktrigger_event *event);
	int (*sleep)(const struct ktrigger_event *event, uint64_t duration);
};

/**
 * struct ktrigger_instance - one use of a plugin, such as by one job
 * @services: what it may ask for
 * @name: the job's name
 * @zone: the name of the job's zone; NULL for the system's
 * @data: the plugin's own; NULL at first
 */
struct ktrigger_instance {
	const struct ktrigger_services *services;
	const char *name;
	const char *zone;
	void *data;
};

/**
 * struct ktrigger_parameter - something that a job may set
 * @name: its key; NULL ends a list
 * @help: a few words for `ktrigctl job plugins`
 * @fallback: its value if the job gives none
 * @required: the job must give one
 */
struct ktrigger_parameter {
	const char *name;
	const char *help;
	const char *fallback;
	bool required;
};

/**
 * struct ktrigger_plugin - what a plugin provides
 * @abi: KTRIGGER_PLUGIN_ABI
 * @summary: one line on what it does
 * @parameters: all that it takes, or NULL; any other is refused
 * @init: check the parameters and set up. To fail, return a negative errno and
 *	say why in @error->message; nothing else is then called.
 * @exit: the last call: free what @init set up
 * @before_start: the four hooks are those of struct ktrigger_scope_hooks
 * @after_start: the pool now takes work
 * @before_stop: runs and work may still be going
 * @after_stop: all have returned
 * @next: the schedule: its first wall-clock time later than @after, or zero if
 *	there is none. It may be asked about any time, and more than once.
 * @run: the action. It runs in the work pool, perhaps several times at once.
 *
 * Only @abi, and @next or @run, are needed.
 */
struct ktrigger_plugin {
	unsigned int abi;
	const char *summary;
	const struct ktrigger_parameter *parameters;
	int (*init)(struct ktrigger_instance *self,
		    struct ktrigger_error *error);
	void (*exit)(struct ktrigger_instance *self);
	int (*before_start)(struct ktrigger_instance *self);
	int (*after_start)(struct ktrigger_instance *self);
	void (*before_stop)(struct ktrigger_instance *self);
	void (*after_stop)(struct ktrigger_instance *self);
	uint64_t (*next)(struct ktrigger_instance *self, uint64_t after);
	ktrigger_run_fn *run;
};

/* Each plugin defines this. */
extern const struct ktrigger_plugin ktrigger_plugin
	__attribute__((visibility("default")));

/* Loading a plugin */

/*
 * Load the shared object at @path, which must hold a slash. Its code runs in
 * this process. Fails with -ENOEXEC if it does not load or is no plugin.
 */
int ktrigger_plugin_load(const struct ktrigger_plugin **plugin,
			 const char *path, struct ktrigger_error *error);

/* Unload it once its instances are gone, or do nothing with NULL. */
void ktrigger_plugin_unload(const struct ktrigger_plugin *plugin);

/**
 * struct ktrigger_instance_config - what it points to must outlive the instance
 * @name: for struct ktrigger_instance
 * @zone: for struct ktrigger_instance
 * @parameters: "KEY=VALUE" each, ending with NULL; or NULL
 * @scheduler: where the instance gets a scope of its own
 * @pool: runs its action and its work
 * @log: takes its log lines, or NULL. The text is safe to print.
 * @status: takes its status line, or NULL
 * @finished: told what each run returned, or NULL
 * @data: for those three, which any thread may call
 */
struct ktrigger_instance_config {
	const char *name;
	const char *zone;
	const char *const *parameters;
	struct ktrigger_scheduler *scheduler;
	struct ktrigger_pool *pool;
	void (*log)(void *data, int level, const char *text);
	void (*status)(void *data, const char *text);
	void (*finished)(void *data, const struct ktrigger_event *event,
			 int result);
	void *data;
};

/*
 * Check the parameters, and call the plugin's init and its hooks around start.
 * Fails with -EINVAL for an unknown or missing parameter, or as those calls do.
 */
int ktrigger_instance_start(struct ktrigger_instance **instance,
			    const struct ktrigger_plugin *plugin,
			    const struct ktrigger_instance_config *config,
			    struct ktrigger_error *error);

/*
 * Cancel the triggers that have its action and wait for its work, between the
 * hooks around stop; then call its exit and free it. Does nothing with NULL.
 * Cancel any other trigger that has its schedule first.
 */
void ktrigger_instance_stop(struct ktrigger_instance *instance);

/*
 * Fill in a schedule or an action, for ktrigger_schedule(). They fail with
 * -EOPNOTSUPP if the plugin has none.
 */
int ktrigger_instance_schedule(struct ktrigger_instance *instance,
			       struct ktrigger_schedule *schedule,
			       struct ktrigger_error *error);
int ktrigger_instance_action(struct ktrigger_instance *instance,
			     struct ktrigger_action *action,
			     struct ktrigger_error *error);

#ifdef __cplusplus
}
#endif

#endif /* KTRIGGER_PLUGIN_H */
