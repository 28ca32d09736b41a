// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One attempt at a command: what is launched, and what its reports mean. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "../log.h"
#include "../process/runner.h"
#include "../slots/ledger.h"
#include "run.h"

const char *format_time(char text[KTRIGGER_TIME_SIZE], uint64_t time)
{
	if (time % SECOND)
		ktrigger_time_format_ns(text, time);
	else
		ktrigger_time_format(text, time / SECOND, NULL);
	return text;
}

static char **make_environment(const struct run *run)
{
	char name[JOB_NAME_MAX + 32], due[KTRIGGER_TIME_SIZE + 32], missed[64];
	const char *const extra[] = { name, due, missed, NULL };
	char time[KTRIGGER_TIME_SIZE];

	snprintf(name, sizeof(name), "KTRIGGER_JOB=%s", run->job->name);
	snprintf(due, sizeof(due), "KTRIGGER_DUE=%s",
		 format_time(time, run->record.due));
	snprintf(missed, sizeof(missed), "KTRIGGER_MISSED=%" PRIu64,
		 run->missed);
	return need(job_def_environment(run->job->def, extra));
}

void run_launch(struct run *run)
{
	const struct job_def *def = run->job->def;
	const struct daemon *daemon = run->job->daemon;
	const char *const shell[] = { def->shell, "-c", def->command, NULL };
	char **environment = make_environment(run);
	struct launch launch = {
		.terms = { .run = run->record.id,
			   .timeout = def->timeout,
			   .grace = daemon->options.grace,
			   .attempt = run->record.attempts,
			   /* A user's daemon runs root's files as that user. */
			   .owner = def->owner ?: daemon->uid },
		.user = def->user,
		.input = def->input,
		.mail_to = def->mail_to,
		.mail_from = def->mail_from,
		.title = def->command ?: def->name,
		.argv = def->argv ?: shell,
		.envp = (const char **)environment,
	};

	run->adopted = false;
	run->attempt = runner_launch(daemon->runner, &launch, run);
	free(environment);
}

void run_keep_output(struct run *run, const char *bytes, size_t length)
{
	struct record *record = &run->record;
	size_t kept = MIN(length, OUTPUT_KEPT);

	free(record->output);
	record->output = kept ? memcpy(need(malloc(kept)),
				       bytes + length - kept, kept) :
				NULL;
	record->output_length = kept;
}

static char *describe_status(int status)
{
	if (WIFSIGNALED(status))
		return format_text("killed by signal %d (%s)", WTERMSIG(status),
				   strsignal(WTERMSIG(status)));
	return format_text("exit status %d", WEXITSTATUS(status));
}

static enum outcome judge(struct run *run, const struct report *report)
{
	char **detail = &run->record.detail;

	set_text(detail, NULL);
	switch (report->kind) {
	case REPORT_EXITED:
		if (!report->status)
			return OUTCOME_OK;
		*detail = describe_status(report->status);
		return OUTCOME_FAILED;
	case REPORT_TIMEOUT:
		set_text(detail, TIMEOUT_DETAIL);
		return OUTCOME_TIMEOUT;
	case REPORT_REFUSED:
		*detail = need(strndup(report->output, report->length));
		return OUTCOME_FAILED;
	case REPORT_STOPPED:
		set_text(detail, "it was told to stop");
		return OUTCOME_INTERRUPTED;
	default:
		set_text(
			detail,
			run->adopted ?
				"ktriggerd or the machine went down, and no outcome is known" :
				"the process that watched over it was killed");
		return OUTCOME_INTERRUPTED;
	}
}

void run_take_report(void *data, const struct report *report)
{
	struct run *run = data;
	struct record *record = &run->record;

	record->started = record->started ?: report->started;
	record->attempts = MAX(record->attempts, report->attempt);
	if (report->kind == REPORT_STARTED) {
		job_log(LOG_DEBUG, run->job, "attempt %u started",
			report->attempt);
		ledger_add_start(run);
		return;
	}

	run->attempt = NULL;
	record->ended = report->ended;
	record->status = -1;
	if (report->kind != REPORT_LOST && report->kind != REPORT_REFUSED) {
		record->status = report->status;
		run_keep_output(run, report->output, report->length);
	}
	run_attempt_ended(run, judge(run, report));
}
