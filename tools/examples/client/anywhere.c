// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Runs the plugin counter.so on one schedule: first inside this program, then
 * on a server that has the same file in its plugin folder.
 *
 *   anywhere ./counter.so [HOST]
 */
#include <ktrigger/client.h>
#include <ktrigger/plugin.h>
#include <ktrigger/pool.h>
#include <stdio.h>
#include <stdlib.h>

#define RUNS 3

static const struct ktrigger_schedule schedule = {
	.rest = 100 * KTRIGGER_MILLISECOND,
};

static const char *const parameters[] = { "step=5", "unit=apples", NULL };

static int runs;

static void status_here(void *scheduler, const char *text)
{
	if (runs < RUNS)
		printf("here: %s\n", text);
	if (++runs == RUNS)
		ktrigger_scheduler_quit(
			*(struct ktrigger_scheduler **)scheduler);
}

static int run_here(const char *path, struct ktrigger_error *error)
{
	struct ktrigger_instance_config config = {
		.name = "anywhere",
		.parameters = parameters,
		.status = status_here,
		.data = &config.scheduler,
	};
	const struct ktrigger_plugin *plugin = NULL;
	struct ktrigger_instance *instance = NULL;
	struct ktrigger_action action;
	int err;

	err = ktrigger_scheduler_create(&config.scheduler, NULL, error) ||
	      ktrigger_pool_create(&config.pool, 1, 8, error) ||
	      ktrigger_plugin_load(&plugin, path, error) ||
	      ktrigger_instance_start(&instance, plugin, &config, error) ||
	      ktrigger_instance_action(instance, &action, error) ||
	      ktrigger_schedule(config.scheduler, &schedule, &action, NULL,
				error);
	if (!err)
		ktrigger_scheduler_run(config.scheduler);

	ktrigger_instance_stop(instance);
	ktrigger_plugin_unload(plugin);
	ktrigger_pool_destroy(config.pool);
	ktrigger_scheduler_destroy(config.scheduler);
	return err;
}

static void news_there(const struct ktrigger_server_event *event)
{
	if (event->news == KTRIGGER_NEWS_STATUS)
		printf("there: %s\n", event->detail);
	if (event->news == KTRIGGER_NEWS_OUTCOME && ++runs == RUNS)
		ktrigger_client_unschedule(event->client, event->id, NULL);
}

static int run_there(const char *host, struct ktrigger_error *error)
{
	const struct ktrigger_server_action action = {
		.plugin = { "counter", parameters },
		.notify = news_there,
	};
	struct ktrigger_client *client = NULL;
	int err;

	runs = 0;
	err = (host ? ktrigger_client_connect_ssh(&client, host, error) :
		      ktrigger_client_connect(&client, NULL, error)) ||
	      ktrigger_client_schedule(client, &schedule, &action, NULL,
				       error) ||
	      ktrigger_client_run(client, error);
	ktrigger_client_close(client);
	return err;
}

int main(int argc, char **argv)
{
	struct ktrigger_error error;

	if (argc != 2 && argc != 3) {
		fprintf(stderr, "usage: %s ./counter.so [HOST]\n", *argv);
		return 2;
	}
	if (run_here(argv[1], &error) || run_there(argv[2], &error)) {
		fprintf(stderr, "anywhere: %s\n", error.message);
		return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
