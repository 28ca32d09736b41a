// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A schedule plugin that has a number of slots, 50 ms apart, and then ends. */
#include <ktrigger/plugin.h>
#include <stdlib.h>

#define GAP (50 * KTRIGGER_MILLISECOND)

static uint64_t ticks_next(struct ktrigger_instance *self, uint64_t after)
{
	static uint64_t last;
	static int given;

	if (after < last)
		return last;
	if (given == atoi(self->services->parameter(self, "count")))
		return 0;
	given++;
	last = self->services->now() + GAP;
	return last;
}

static const struct ktrigger_parameter parameters[] = {
	{ .name = "count", .help = "how many slots", .required = true },
	{}
};

const struct ktrigger_plugin ktrigger_plugin = {
	.abi = KTRIGGER_PLUGIN_ABI,
	.summary = "ticks a few times",
	.parameters = parameters,
	.next = ticks_next,
};
