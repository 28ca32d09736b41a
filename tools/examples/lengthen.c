// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A schedule of one's own: each delay is a second longer, until it passes ten. */
#include <err.h>
#include <ktrigger.h>
#include <stdio.h>

static uint64_t lengthen(void *data, uint64_t after)
{
	unsigned int *seconds = data;

	return ++*seconds > 10 ? 0 : after + *seconds * KTRIGGER_SECOND;
}

static void report(const struct ktrigger_event *event)
{
	const unsigned int *seconds = event->schedule->data;

	printf("fired after %u s\n", *seconds);
}

int main(void)
{
	unsigned int seconds = 0;
	const struct ktrigger_schedule schedule = {
		.interval = lengthen,
		.data = &seconds,
	};
	const struct ktrigger_action action = { .run = report };
	struct ktrigger_scheduler *scheduler;
	struct ktrigger_error error;
	int ret;

	if (ktrigger_scheduler_create(&scheduler, NULL, &error) ||
	    ktrigger_schedule(scheduler, &schedule, &action, NULL, &error))
		errx(1, "%s", error.message);

	ret = ktrigger_scheduler_run(scheduler);
	ktrigger_scheduler_destroy(scheduler);
	return !!ret;
}
