// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Actions, events, cancelling, and the life of a connection. */
#include <jansson.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenario.h"

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define BURST 200

static const struct ktrigger_schedule now, later = { .delay = KTRIGGER_HOUR };
static const struct ktrigger_server_action nothing = { .command = ":" };

static bool exists(uint64_t id)
{
	json_t *job = job_of(id);

	json_decref(job);
	return job;
}

static void commands_report_their_outcomes(void)
{
	struct ktrigger_server_action words = {
		.argv = LIST("printf", "%s|", "a b", "$HOME;", "")
	};
	struct ktrigger_server_action slow = { .command = "sleep 1000",
					       .keys = LIST("timeout=10ms") };
	struct seen good = {}, bad = {}, stopped = {};

	INSIST(!try_start((struct ktrigger_schedule){ .name = "tea" }, words,
			  &good));
	start(now, "echo oops >&2; exit 3", &bad);
	INSIST(!try_start(now, slow, &stopped));
	run_out();

	INSIST(good.fired == 1 && good.outcomes == 1 && good.done == 1);
	INSIST(!strcmp(good.name, "tea") && !strcmp(good.outcome, "ok"));
	INSIST(!strcmp(good.output, "a b|$HOME;||") && !good.exit_status);
	INSIST(!strcmp(bad.outcome, "failed") && bad.exit_status == 3);
	INSIST(!strcmp(bad.output, "oops\n"));
	INSIST(!strcmp(stopped.outcome, "timeout"));
	INSIST(ktrigger_client_unschedule(client, good.id, &error) == -ENOENT);
	INSIST(good.done == 1);
}

static void plugins_schedule_and_act(void)
{
	struct ktrigger_server_plugin ticks = { "ticks", LIST("count=3") };
	struct ktrigger_server_action count = {
		.plugin = { "counter", LIST("step=7") },
		.keys = LIST("overlap=allow"),
	};
	struct seen counted = {}, broken = {};
	struct ktrigger_schedule schedule;

	ktrigger_client_plugin_schedule(&ticks, &schedule);
	INSIST(!try_start(schedule, count, &counted));
	run_out();
	INSIST(counted.outcomes == 3 && counted.done == 1);
	INSIST(!strcmp(counted.outcome, "ok") &&
	       strstr(counted.status, " runs"));

	ticks.parameters = NULL;
	INSIST(!try_start(schedule, nothing, &broken));
	while (!*broken.status)
		INSIST(turn() >= 0);
	INSIST(strstr(broken.status, "count"));
	INSIST(!ktrigger_client_unschedule(client, broken.id, &error));
}

static void a_cancelled_trigger_is_silent(void)
{
	struct pollfd events = { .fd = ktrigger_client_fd(client),
				 .events = POLLIN };
	struct seen unheard = {}, last = {};

	start((struct ktrigger_schedule){ .period = 10 * MS }, ":", &unheard);
	INSIST(poll(&events, 1, -1) == 1);
	INSIST(!ktrigger_client_unschedule(client, unheard.id, &error));
	INSIST(unheard.done == 1 && !exists(unheard.id));

	start((struct ktrigger_schedule){ .delay = 50 * MS }, ":", &last);
	run_out();
	INSIST(!unheard.fired && !unheard.outcomes && unheard.done == 1);
}

/* Their events are read during later calls, and must still make an edge. */
static void edges_bring_every_event(void)
{
	struct epoll_event edge = { .events = EPOLLIN | EPOLLET };
	struct ktrigger_server_action loud = { .command = "seq 1000" };
	int poller = epoll_create1(0), done = 0;
	static struct seen seen[BURST];

	INSIST(!epoll_ctl(poller, EPOLL_CTL_ADD, ktrigger_client_fd(client),
			  &edge));
	for (int i = 0; i < BURST; i++)
		INSIST(!try_start(now, loud, &seen[i]));
	while (exists(seen[0].id))
		poll(NULL, 0, 10);
	while (done < BURST) {
		/* Being stopped and continued interrupts it. */
		INSIST(TEMP_FAILURE_RETRY(epoll_wait(poller, &edge, 1, -1)) ==
		       1);
		INSIST(ktrigger_client_dispatch(client, &error) >= 0);
		while (done < BURST && seen[done].done)
			INSIST(seen[done++].outcomes == 1);
	}

	/* Here they are all read by calls, from a descriptor that was quiet. */
	while (epoll_wait(poller, &edge, 1, 0))
		INSIST(!ktrigger_client_dispatch(client, &error));
	seen[0] = (struct seen){};
	start(now, ":", &seen[0]);
	while (exists(seen[0].id))
		poll(NULL, 0, 10);
	INSIST(epoll_wait(poller, &edge, 1, 0) == 1);
	INSIST(ktrigger_client_dispatch(client, &error) == 3 && seen[0].done);
}

static void only_durable_triggers_outlast_the_client(void)
{
	struct ktrigger_server_action lasting = { .command = "echo still",
						  .durable = true };
	struct ktrigger_schedule often = { .rest = 20 * MS };
	struct seen bound = {}, durable = {}, again = { .stop_after = 2 };

	start(later, ":", &bound);
	INSIST(!try_start(often, lasting, &durable));
	ktrigger_client_close(client);
	INSIST(bound.done == 1 && durable.done == 1);

	client = connect_again();
	while (exists(bound.id))
		poll(NULL, 0, 10);
	again.id = durable.id;
	lasting = watched(lasting, &again);
	INSIST(ktrigger_client_follow(client, bound.id, &lasting, &error) ==
	       -ENOENT);
	INSIST(!ktrigger_client_follow(client, again.id, &lasting, &error));
	INSIST(ktrigger_client_follow(client, again.id, &lasting, &error) ==
	       -EEXIST);
	run_out();
	INSIST(!strcmp(again.output, "still\n") && !exists(again.id));
}

static void a_spent_durable_trigger_stays(void)
{
	struct ktrigger_server_action lasting = { .command = ":",
						  .durable = true };
	struct seen first = {}, late = {};

	INSIST(!try_start(now, lasting, &first));
	run_out();
	INSIST(first.outcomes == 1 && exists(first.id));

	lasting = watched(lasting, &late);
	INSIST(!ktrigger_client_follow(client, first.id, &lasting, &error));
	run_out();
	INSIST(late.done == 1 && !late.fired);
	INSIST(!ktrigger_client_unschedule(client, first.id, &error));
}

static void another_client_may_cancel(void)
{
	struct ktrigger_client *other = connect_again();
	struct seen seen = {};

	start(later, ":", &seen);
	INSIST(!ktrigger_client_unschedule(other, seen.id, &error));
	ktrigger_client_close(other);
	run_out();
	INSIST(seen.done == 1 && !seen.fired);
}

static void a_child_may_close(void)
{
	struct seen seen = {};
	int status;

	start(later, ":", &seen);
	if (!fork()) {
		ktrigger_client_close(client);
		_exit(0);
	}
	INSIST(wait(&status) > 0 && !status && exists(seen.id));
	INSIST(!ktrigger_client_unschedule(client, seen.id, &error));
}

static uint64_t never(void *data, uint64_t after)
{
	return data ? after : 0;
}

static void mistakes_are_refused(void)
{
	const struct {
		struct ktrigger_schedule schedule;
		struct ktrigger_server_action action;
		int code;
		const char *words;
	} cases[] = {
		{ now, {}, -EINVAL, "nothing to run" },
		{ now, { ":", .argv = LIST("a") }, -EINVAL, "more than one" },
		{ now, { .command = "\377" }, -EINVAL, "UTF-8" },
		{ now, { ":", .keys = LIST("timeout") }, -EINVAL, "KEY=" },
		{ now, { ":", .keys = LIST("colour=1") }, -EINVAL, "colour" },
		{ now, { ":", .keys = LIST("command=:") }, -EINVAL, "twice" },
		{ now, { .plugin.name = "absent" }, -ENOENT, "absent.so" },
		{ now, { .plugin.name = "../counter" }, -EINVAL, "folder" },
		{ { .interval = never }, nothing, -EOPNOTSUPP, "plugin" },
		{ { .calendar = never }, nothing, -EOPNOTSUPP, "plugin" },
		{ { .cron = "@daily", .delay = 1 }, nothing, -EOPNOTSUPP, "" },
		{ { .cron = "61 * * * *" }, nothing, -EINVAL, "61" },
		{ { .cron = "@daily", .zone = "Mars" },
		  nothing,
		  -EINVAL,
		  "Mars" },
		{ { .cron = "@daily", .period = MS }, nothing, -EINVAL, "one" },
		{ { .zone = "UTC" }, nothing, -EINVAL, "zone" },
		{ { .at = 1, .delay = 1 }, nothing, -EINVAL, "not both" },
		{ { .period = MS, .rest = MS }, nothing, -EINVAL, "rest" },
		{ { .period = 1 }, nothing, -EINVAL, "1ms" },
		{ { .rest = 1 }, nothing, -EINVAL, "1ms" },
		{ { .delay = -1 }, nothing, -ERANGE, "negative" },
		{ { .delay = INT64_MAX }, nothing, -ERANGE, "2262" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		struct seen seen = {};

		INSIST(try_start(cases[i].schedule, cases[i].action, &seen) ==
		       cases[i].code);
		INSIST(strstr(error.message, cases[i].words));
		INSIST(!seen.done && !exists(seen.id));
	}
}

/* Unread events pile up in the daemon, which sends this client away. */
static void a_deaf_client_loses_its_connection(void)
{
	struct ktrigger_server_action loud = {
		.command = "head -c 4096 /dev/zero | tr '\\0' '\\1'",
	};
	struct ktrigger_client *deaf = client;
	struct seen seen[8] = {};

	for (int i = 0; i < 8; i++)
		INSIST(!try_start((struct ktrigger_schedule){ .rest = MS },
				  loud, &seen[i]));
	client = connect_again();
	while (exists(seen[0].id))
		poll(NULL, 0, 100);
	ktrigger_client_close(client);

	client = deaf;
	INSIST(ktrigger_client_run(client, &error) == -ECONNRESET);
	INSIST(seen[0].done == 1 && seen[7].done == 1);
	INSIST(ktrigger_client_unschedule(client, seen[0].id, &error) ==
	       -ENOTCONN);
	INSIST(strstr(error.message, "was not sent"));
}

/* For longer than a dead link is given. */
static void an_idle_client_keeps_its_triggers(void)
{
	struct seen seen = {};

	start(later, ":", &seen);
	sleep(23);
	INSIST(!ktrigger_client_unschedule(client, seen.id, &error));
}

void offer_calls(void)
{
	OFFER(commands_report_their_outcomes);
	OFFER(plugins_schedule_and_act);
	OFFER(a_cancelled_trigger_is_silent);
	OFFER(edges_bring_every_event);
	OFFER(only_durable_triggers_outlast_the_client);
	OFFER(a_spent_durable_trigger_stays);
	OFFER(another_client_may_cancel);
	OFFER(a_child_may_close);
	OFFER(mistakes_are_refused);
	OFFER(a_deaf_client_loses_its_connection);
	OFFER(an_idle_client_keeps_its_triggers);
}
