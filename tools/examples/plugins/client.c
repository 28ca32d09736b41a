// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Runs a plugin's action three times inside this program, with no daemon. */
#include <ktrigger/plugin.h>
#include <ktrigger/pool.h>
#include <stdio.h>
#include <stdlib.h>

static void print_status(void *data, const char *text)
{
	(void)data;
	printf("status: %s\n", text);
}

static void print_log(void *data, int level, const char *text)
{
	(void)data;
	printf("log <%d>: %s\n", level, text);
}

static uint64_t three_times(void *data, uint64_t after)
{
	int *count = data;

	return (*count)++ < 3 ? after + 100 * KTRIGGER_MILLISECOND : 0;
}

int main(int argc, char **argv)
{
	int count = 0, err;
	struct ktrigger_schedule schedule = {
		.interval = three_times,
		.data = &count,
	};
	struct ktrigger_instance_config config = {
		.name = "example",
		.log = print_log,
		.status = print_status,
	};
	const struct ktrigger_plugin *plugin = NULL;
	struct ktrigger_instance *instance = NULL;
	struct ktrigger_action action;
	struct ktrigger_error error;

	if (argc < 2) {
		fprintf(stderr, "usage: %s PLUGIN.so [KEY=VALUE]...\n", *argv);
		return 2;
	}
	config.parameters = (const char **)argv + 2;

	err = ktrigger_scheduler_create(&config.scheduler, NULL, &error) ||
	      ktrigger_pool_create(&config.pool, 1, 8, &error) ||
	      ktrigger_plugin_load(&plugin, argv[1], &error) ||
	      ktrigger_instance_start(&instance, plugin, &config, &error) ||
	      ktrigger_instance_action(instance, &action, &error) ||
	      ktrigger_schedule(config.scheduler, &schedule, &action, NULL,
				&error);
	if (err)
		fprintf(stderr, "%s: %s\n", argv[1], error.message);
	else
		ktrigger_scheduler_run(config.scheduler);

	ktrigger_instance_stop(instance);
	ktrigger_plugin_unload(plugin);
	ktrigger_pool_destroy(config.pool);
	ktrigger_scheduler_destroy(config.scheduler);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
