// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A host at work for one job: answers for its schedule, and runs its action. */
#include <ktrigger/pool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../base.h"
#include "child.h"

#define POOL_THREADS 64
#define POOL_QUEUE 1024

/* Complete before the first run, and unchanged until the last has returned. */
struct server {
	struct ktrigger_scheduler *scheduler;
	struct ktrigger_pool *pool;
	const struct ktrigger_plugin *plugins[ROLE_COUNT];
	struct ktrigger_instance *instances[ROLE_COUNT];
	struct ktrigger_schedule schedule;
	struct ktrigger_action action;
};

struct run {
	const struct server *server;
	struct wire_header request;
};

static void on_log(void *role, int level, const char *text)
{
	child_send((struct wire_header){ .type = WIRE_LOG, .number = level },
		   text);
}

static void on_status(void *role, const char *text)
{
	child_send((struct wire_header){ .type = WIRE_STATUS,
					 .number = *(enum role *)role },
		   text);
}

static void report(int64_t run, const char *what, int result)
{
	char *failure = NULL;

	if (result)
		failure = format_text("%s %d (%s)", what, result,
				      strerror(abs(result)));
	child_send((struct wire_header){ .type = WIRE_DONE, .number = run },
		   failure);
	free(failure);
}

static void on_finished(void *role, const struct ktrigger_event *event,
			int result)
{
	report((int64_t)event->id, "the plugin returned", result);
}

/* Give the action the event that a trigger in this process would have. */
static void perform(const struct ktrigger_event *submitted)
{
	const struct run *run = submitted->data;
	const struct server *server = run->server;
	struct ktrigger_event event = *submitted;

	event.id = run->request.number;
	event.schedule = &server->schedule;
	event.data = server->action.data;
	event.due = run->request.time;
	event.missed = run->request.missed;
	server->action.run(&event);
}

static void start_run(const struct server *server,
		      const struct wire_header *request)
{
	struct run *run = need(malloc(sizeof(*run)));
	struct ktrigger_action action = server->action;
	int err;

	*run = (struct run){ .server = server, .request = *request };
	action.run = perform;
	action.data = run;
	action.done = free;
	err = ktrigger_submit(server->scheduler, &action);
	if (err) {
		free(run);
		report(request->number, "the work pool refused the run:", err);
	}
}

static int start_role(struct server *server, const struct setup *setup,
		      enum role role, struct ktrigger_error *error)
{
	static const enum role roles[] = { ROLE_SCHEDULE, ROLE_ACTION };
	const struct ktrigger_instance_config config = {
		.name = setup->name,
		.zone = setup->zone,
		.parameters = setup->parameters[role].items,
		.scheduler = server->scheduler,
		.pool = server->pool,
		.log = on_log,
		.status = on_status,
		.finished = on_finished,
		.data = (void *)&roles[role],
	};
	struct ktrigger_instance **instance = &server->instances[role];
	int err = ktrigger_instance_start(instance, server->plugins[role],
					  &config, error);

	if (err)
		return err;
	if (role == ROLE_ACTION)
		return ktrigger_instance_action(*instance, &server->action,
						error);
	return ktrigger_instance_schedule(*instance, &server->schedule, error);
}

static void stop(struct server *server)
{
	ktrigger_instance_stop(server->instances[ROLE_ACTION]);
	ktrigger_instance_stop(server->instances[ROLE_SCHEDULE]);
	ktrigger_pool_destroy(server->pool);
	ktrigger_scheduler_destroy(server->scheduler);
}

/* Before start() changes folder, as the paths may be relative. */
static void load(struct server *server, const struct setup *setup)
{
	const char *const *paths = setup->paths;
	struct ktrigger_error error;

	for (enum role role = 0; role < ROLE_COUNT; role++)
		if (paths[role] &&
		    child_load(&server->plugins[role], paths[role],
			       COPY_FD(role), &error))
			child_fail("%s: %s", paths[role], error.message);
}

static void start(struct server *server, const struct setup *setup)
{
	/* It holds no triggers, so it need not use up a schedule of the user's. */
	const struct ktrigger_scheduler_config config = {
		.engine = KTRIGGER_ENGINE_PROCESS,
	};
	const char *const *paths = setup->paths;
	struct ktrigger_error error;
	enum role role;

	if (chdir(getenv("HOME") ?: "/") && chdir("/"))
		child_fail("cannot change to any folder: %m");
	if (ktrigger_scheduler_create(&server->scheduler, &config, &error) ||
	    ktrigger_pool_create(&server->pool, POOL_THREADS, POOL_QUEUE,
				 &error))
		child_fail("%s", error.message);

	server->schedule.name = setup->name;
	for (role = 0; role < ROLE_COUNT; role++) {
		if (!paths[role] || !start_role(server, setup, role, &error))
			continue;
		stop(server);
		child_fail("%s: %s", paths[role], error.message);
	}
}

/* The job's last host may be at work, and hold what an init would take. */
void child_try(const struct setup *setup)
{
	struct ktrigger_plugin hookless[ROLE_COUNT];
	struct server server = {};

	load(&server, setup);
	for (enum role role = 0; role < ROLE_COUNT; role++) {
		const struct ktrigger_plugin *whole = server.plugins[role];

		if (!whole)
			continue;
		hookless[role] = (struct ktrigger_plugin){
			.parameters = whole->parameters,
			.next = whole->next,
			.run = whole->run,
		};
		server.plugins[role] = &hookless[role];
	}
	start(&server, setup);
	child_send((struct wire_header){ .type = WIRE_STARTED }, NULL);
	_exit(EXIT_SUCCESS);
}

void child_serve(const struct setup *setup)
{
	struct wire_header request = { .type = WIRE_STARTED };
	struct server server = {};

	load(&server, setup);
	start(&server, setup);
	for (enum role role = 0; role < ROLE_COUNT; role++)
		if (setup->paths[role])
			fcntl(COPY_FD(role), F_ADD_SEALS, COPY_SEALS);
	child_send(request, NULL);
	while (request.type != WIRE_STOP) {
		free(child_receive(&request));
		if (request.type == WIRE_RUN) {
			start_run(&server, &request);
		} else if (request.type == WIRE_NEXT) {
			request.time = server.schedule.calendar(
				server.schedule.data, request.time);
			child_send(request, NULL);
		}
	}
	stop(&server);
}
