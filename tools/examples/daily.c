// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every day at 17:00 London time, do some long work on another thread. */
#include <err.h>
#include <ktrigger.h>
#include <stdio.h>

static void submit_orders(const struct ktrigger_event *event)
{
	char due[KTRIGGER_TIME_SIZE];

	ktrigger_time_format(due, event->due / KTRIGGER_SECOND, NULL);
	printf("submitting the orders of %s\n", due);
	fflush(stdout);
}

int main(void)
{
	struct ktrigger_schedule daily = { .cron = "0 17 * * *",
					   .zone = "Europe/London" };
	struct ktrigger_action action = { .run = submit_orders };
	struct ktrigger_scheduler *scheduler;
	struct ktrigger_error error;

	if (ktrigger_scheduler_create(&scheduler, NULL, &error) ||
	    ktrigger_pool_create(&action.pool, 1, 0, &error) ||
	    ktrigger_schedule(scheduler, &daily, &action, NULL, &error))
		errx(1, "%s", error.message);
	return !!ktrigger_scheduler_run(scheduler);
}
