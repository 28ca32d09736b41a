// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A plugin that reports every call, and misbehaves as it is told to. */
#include <errno.h>
#include <ktrigger/plugin.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

const char *probe_build __attribute__((weak)) = "first";

static uid_t loaded_as;

static void __attribute__((constructor)) on_load(void)
{
	loaded_as = geteuid();
}

static bool told(struct ktrigger_instance *self, const char *call,
		 const char *deed)
{
	return !strcmp(self->services->parameter(self, "in"), call) &&
	       !strcmp(self->services->parameter(self, "do"), deed);
}

/* As under a debugger, which hears of the death before the parent may. */
static void die_traced(void)
{
	pid_t host = getpid();
	siginfo_t death;

	prctl(PR_SET_PTRACER, host);
	if (fork())
		for (;;)
			pause();
	while (ptrace(PTRACE_SEIZE, host, NULL, NULL))
		usleep(10000);
	kill(host, SIGKILL);
	waitid(P_PID, host, &death, WEXITED | WNOWAIT);
	usleep(100000);
	_exit(0);
}

static int enter(struct ktrigger_instance *self, const char *call)
{
	self->services->log(self, LOG_INFO, "<%s>", call);
	if (told(self, call, "crash"))
		raise(SIGKILL);
	if (told(self, call, "trace"))
		die_traced();
	if (told(self, call, "scribble"))
		dprintf(3, "%0100d", 0);
	while (told(self, call, "hang") || told(self, call, "scribble"))
		pause();
	return told(self, call, "fail") ? -EIO : 0;
}

static int probe_init(struct ktrigger_instance *self,
		      struct ktrigger_error *error)
{
	self->services->status(self, "%s pid=%d uid=%u leak=%s\033",
			       probe_build, getpid(), loaded_as,
			       getenv("PROBE_SECRET") ?: "none");
	strcpy(error->message, "as it was told to");
	return enter(self, "init");
}

static void probe_exit(struct ktrigger_instance *self)
{
	enter(self, "exit");
}

static void work(const struct ktrigger_event *event)
{
	struct ktrigger_instance *self = event->data;

	enter(self, "work");
	if (self->services->sleep(event, KTRIGGER_HOUR) == -ECANCELED)
		enter(self, "released");
}

static int before_start(struct ktrigger_instance *self)
{
	return enter(self, "before_start");
}

static int after_start(struct ktrigger_instance *self)
{
	return enter(self, "after_start");
}

static void before_stop(struct ktrigger_instance *self)
{
	enter(self, "before_stop");
}

static void after_stop(struct ktrigger_instance *self)
{
	enter(self, "after_stop");
}

/* Five times a second. */
static uint64_t probe_next(struct ktrigger_instance *self, uint64_t after)
{
	const uint64_t period = 200 * KTRIGGER_MILLISECOND;

	if (told(self, "next", "crash"))
		enter(self, "next");
	if (told(self, "next", "stall"))
		return after;
	if (told(self, "next", "end"))
		return 0;
	if (told(self, "next", "dawdle"))
		usleep(period / KTRIGGER_MICROSECOND);
	return after - after % period + period;
}

static void wait_for_file(struct ktrigger_instance *self,
			  const struct ktrigger_event *event)
{
	enter(self, "waiting");
	while (access(self->services->parameter(self, "for"), F_OK))
		if (self->services->sleep(event, 20 * KTRIGGER_MILLISECOND)) {
			enter(self, "released");
			return;
		}
}

static int probe_run(struct ktrigger_instance *self,
		     const struct ktrigger_event *event)
{
	int i;

	if (told(self, "run", "submit"))
		return self->services->submit(self, work, self);
	if (told(self, "run", "wait"))
		wait_for_file(self, event);
	if (told(self, "run", "print"))
		printf("%s was due at .%09d\n", event->schedule->name,
		       (int)(event->due % KTRIGGER_SECOND));
	for (i = 0; told(self, "run", "flood") && i < 5000; i++)
		self->services->log(self, LOG_INFO, "flood %d", i);
	return enter(self, "run");
}

static const struct ktrigger_parameter parameters[] = {
	{ .name = "do", .help = "how to behave", .required = true },
	{ .name = "in", .help = "in which call", .fallback = "run" },
	{ .name = "for", .help = "the file to wait for", .fallback = "" },
	{}
};

const struct ktrigger_plugin ktrigger_plugin = {
	.abi = KTRIGGER_PLUGIN_ABI,
	.summary = "reports every call",
	.parameters = parameters,
	.init = probe_init,
	.exit = probe_exit,
	.before_start = before_start,
	.after_start = after_start,
	.before_stop = before_stop,
	.after_stop = after_stop,
	.next = probe_next,
	.run = probe_run,
};
