// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Act every five seconds, four times, with no event loop. */
#include <err.h>
#include <inttypes.h>
#include <ktrigger.h>
#include <stdio.h>

static void report(const struct ktrigger_event *event)
{
	const uint64_t *start = event->data;
	uint64_t seconds = (event->due - *start) / KTRIGGER_SECOND;

	printf("tick at %" PRIu64 " s\n", seconds);
	if (seconds >= 20)
		ktrigger_unschedule(event->scheduler, event->id);
}

int main(void)
{
	uint64_t start = ktrigger_boottime();
	const struct ktrigger_schedule schedule = {
		.delay = 5 * KTRIGGER_SECOND,
		.period = 5 * KTRIGGER_SECOND,
	};
	const struct ktrigger_action action = { .run = report, .data = &start };
	struct ktrigger_scheduler *scheduler;
	struct ktrigger_error error;
	int ret;

	if (ktrigger_scheduler_create(&scheduler, NULL, &error) ||
	    ktrigger_schedule(scheduler, &schedule, &action, NULL, &error))
		errx(1, "%s", error.message);

	/* This returns once no trigger is left. */
	ret = ktrigger_scheduler_run(scheduler);
	ktrigger_scheduler_destroy(scheduler);
	return !!ret;
}
