// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A plugin that counts its runs. docs/plugins.md shows how to use it. */
#include <errno.h>
#include <ktrigger/plugin.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct counter {
	atomic_long count; /* runs may overlap */
	long step;
};

static int counter_init(struct ktrigger_instance *self,
			struct ktrigger_error *error)
{
	const char *text = self->services->parameter(self, "step");
	struct counter *counter;
	char *end;
	long step = strtol(text, &end, 10);

	if (*end || step < 1 || step > 1000000) {
		snprintf(error->message, sizeof(error->message),
			 "step must be from 1 to 1000000, not '%s'", text);
		return -EINVAL;
	}
	counter = calloc(1, sizeof(*counter));
	if (!counter)
		return -ENOMEM;
	counter->step = step;
	self->data = counter;
	return 0;
}

static int counter_run(struct ktrigger_instance *self,
		       const struct ktrigger_event *event)
{
	const struct ktrigger_services *services = self->services;
	struct counter *counter = self->data;
	long count = counter->step +
		     atomic_fetch_add(&counter->count, counter->step);

	if (event->missed)
		services->log(self, LOG_NOTICE, "some times were missed");
	services->status(self, "%ld %s", count,
			 services->parameter(self, "unit"));
	return 0;
}

static void counter_after_stop(struct ktrigger_instance *self)
{
	struct counter *counter = self->data;

	self->services->log(self, LOG_INFO, "stopped at %ld",
			    atomic_load(&counter->count));
}

static void counter_exit(struct ktrigger_instance *self)
{
	free(self->data);
}

static const struct ktrigger_parameter parameters[] = {
	{ .name = "step", .help = "what each run adds", .fallback = "1" },
	{ .name = "unit", .help = "what is counted", .fallback = "runs" },
	{}
};

const struct ktrigger_plugin ktrigger_plugin = {
	.abi = KTRIGGER_PLUGIN_ABI,
	.summary = "counts its runs",
	.parameters = parameters,
	.init = counter_init,
	.run = counter_run,
	.after_stop = counter_after_stop,
	.exit = counter_exit,
};
