// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * An application in a scope, inside the program's own poll() loop: orders daily
 * at 17:00 and inventory on Fridays at 22:30, local time, with one action for
 * both. SIGHUP stops the scope and starts it again; SIGINT or SIGTERM ends it.
 */
#include <err.h>
#include <ktrigger.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <unistd.h>

static const struct ktrigger_schedule schedules[] = {
	{ .name = "orders", .cron = "0 17 * * *" },
	{ .name = "inventory", .cron = "30 22 * * fri" },
	{}
};

static void submit(const struct ktrigger_event *event)
{
	char due[KTRIGGER_TIME_SIZE];

	ktrigger_time_format(due, event->due / KTRIGGER_SECOND, NULL);
	printf("%s for %s\n", event->schedule->name, due);
}

static int open_shop(struct ktrigger_scope *scope, void *scheduler)
{
	const struct ktrigger_action action = { .run = submit, .scope = scope };
	const struct ktrigger_schedule *schedule;
	struct ktrigger_error error;

	for (schedule = schedules; schedule->name; schedule++) {
		if (ktrigger_schedule(scheduler, schedule, &action, NULL,
				      &error)) {
			warnx("%s: %s", schedule->name, error.message);
			return error.code;
		}
	}
	puts("started");
	return 0;
}

static void shop_closed(struct ktrigger_scope *scope __attribute__((unused)),
			void *data __attribute__((unused)))
{
	puts("stopped");
}

static int open_signals(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGHUP);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, SFD_CLOEXEC);
}

/* Dispatch until a signal comes, and return its number. */
static int serve(struct ktrigger_scheduler *scheduler, int signals)
{
	struct pollfd fds[] = {
		{ .fd = signals, .events = POLLIN },
		{ .fd = ktrigger_scheduler_fd(scheduler), .events = POLLIN },
	};
	struct signalfd_siginfo info;

	while (!fds[0].revents) {
		if (poll(fds, 2, -1) < 0)
			err(1, "poll");
		if (fds[1].revents &&
		    ktrigger_scheduler_dispatch(scheduler) < 0)
			errx(1, "cannot dispatch");
	}
	if (read(signals, &info, sizeof(info)) < 0)
		err(1, "read");
	return info.ssi_signo;
}

int main(void)
{
	struct ktrigger_scope_hooks hooks = {
		.after_start = open_shop,
		.after_stop = shop_closed,
	};
	struct ktrigger_scheduler *scheduler;
	struct ktrigger_scope *shop;
	struct ktrigger_error error;
	int signals = open_signals(), received;

	if (signals < 0)
		err(1, "signalfd");
	setlinebuf(stdout);
	if (ktrigger_scheduler_create(&scheduler, NULL, &error))
		errx(1, "%s", error.message);
	hooks.data = scheduler;
	if (ktrigger_scope_create(&shop, scheduler, &hooks))
		errx(1, "out of memory");

	do {
		if (ktrigger_scope_start(shop))
			return 1;
		received = serve(scheduler, signals);
		ktrigger_scope_stop(shop);
	} while (received == SIGHUP);

	ktrigger_scope_destroy(shop);
	ktrigger_scheduler_destroy(scheduler);
	return 0;
}
