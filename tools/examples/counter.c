// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Pooled work raises a counter every ten seconds, while the scheduler runs on a
 * thread of its own. The work is slow, and shutting down cuts the last short.
 */
#include <err.h>
#include <ktrigger.h>
#include <stdio.h>
#include <unistd.h>

static void count(const struct ktrigger_event *event)
{
	unsigned int *counter = event->data;

	if (ktrigger_sleep(event, 4 * KTRIGGER_SECOND))
		puts("released");
	else
		printf("counter is %u\n", ++*counter);
}

int main(void)
{
	unsigned int counter = 0;
	const struct ktrigger_schedule schedule = {
		.period = 10 * KTRIGGER_SECOND,
	};
	struct ktrigger_action action = {
		.run = count,
		.data = &counter,
		.skip_overlap = true,
	};
	struct ktrigger_scheduler *scheduler;
	struct ktrigger_error error;
	int ret;

	if (ktrigger_scheduler_create(&scheduler, NULL, &error) ||
	    ktrigger_pool_create(&action.pool, 2, 8, &error) ||
	    ktrigger_schedule(scheduler, &schedule, &action, NULL, &error))
		errx(1, "%s", error.message);
	ret = ktrigger_scheduler_start(scheduler);
	if (ret)
		errx(1, "%s", ktrigger_strerror(ret));

	sleep(32);

	ktrigger_scheduler_destroy(scheduler);
	ktrigger_pool_destroy(action.pool);
	return 0;
}
