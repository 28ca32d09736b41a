// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What wait and run share: one trigger of their own, on either engine. */
#include <ktrigger/scheduler.h>

#include "../output/output.h"
#include "foreground.h"

void foreground_options(struct foreground *foreground, struct call *call)
{
	static const struct option options[] = { WHEN_OPTIONS, CRON_OPTION,
						 COUNT_OPTION, COMMON_OPTIONS };
	int option;

	while ((option = next_option(call, options)))
		when_option(&foreground->when, call, option);
}

void foreground_parse(struct foreground *foreground, const struct call *call)
{
	struct when *when = &foreground->when;

	when_parse(when, call);
	if (when->cron && ktrigger_cron_remark(when->cron))
		report("%s", ktrigger_cron_remark(when->cron));
	foreground->json = call->json;
	foreground->clock = when->text.at || when->cron ? CLOCK_REALTIME :
							  CLOCK_BOOTTIME;
	foreground->left = when->count ?: UINT64_MAX;
}

/* To the scheduler the time zero means "none", so @0 goes by 1 ns later. */
static uint64_t epoch_shift(const struct when *when)
{
	return when->text.at && !when->time;
}

static void on_firing(const struct ktrigger_event *event)
{
	struct foreground *foreground = event->data;
	struct ktrigger_firing firing = {
		.id = event->id,
		.due = event->due - epoch_shift(&foreground->when),
		.missed = event->missed,
	};

	foreground->fired(foreground, &firing);
	if (!foreground->left)
		ktrigger_unschedule(event->scheduler, event->id);
}

void foreground_run(struct foreground *foreground)
{
	struct when *when = &foreground->when;
	struct ktrigger_action action = { .run = on_firing,
					  .data = foreground };
	struct ktrigger_schedule schedule = {
		.delay = when->delay,
		.at = when->time + epoch_shift(when),
		.period = when->period,
		.cron = when->text.cron,
		.zone = when->cron ? when->text.zone : NULL,
	};
	struct ktrigger_scheduler *scheduler;
	struct ktrigger_error error;
	int code;

	if (ktrigger_scheduler_create(&scheduler, NULL, &error))
		fail_with(&error);
	if (ktrigger_schedule(scheduler, &schedule, &action, NULL, &error))
		fail_with(&error);
	code = ktrigger_scheduler_run(scheduler);
	if (code < 0)
		fail("cannot wait: %s", ktrigger_strerror(code));
	ktrigger_scheduler_destroy(scheduler);
	when_release(when);
}
