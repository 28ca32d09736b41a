// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktrigctl job run, pause, resume, remove and reload. */
#include <stdlib.h>
#include <string.h>

#include "job.h"

/* The request has the command's second word as its name. */
static int act_on_job(struct call *call)
{
	const char *kind = strchr(call->command->name, ' ') + 1;
	json_t *result;

	no_options(call);
	expect_operands(call, "NAME");
	result = ask_daemon(call, job_request(kind, call->operands[0]), NULL,
			    NULL);
	if (call->json)
		print_item(result, NULL);
	json_decref(result);
	return EXIT_SUCCESS;
}

static void report_problem(json_t *problem, void *unused)
{
	report_in_file(text_of(problem, "file"), number_of(problem, "line"),
		       json_is_true(json_object_get(problem, "error")),
		       text_of(problem, "message"));
}

static int reload(struct call *call)
{
	json_t *result;
	bool bad;

	no_options(call);
	expect_operands(call, "");
	result = ask_daemon(call, job_request("reload", NULL),
			    call->json ? print_item : report_problem, NULL);
	bad = number_of(result, "bad_files");
	json_decref(result);
	return bad ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command job_run_command = {
	.name = "job run",
	.usage = "NAME",
	.summary = "Start a job now, even if it is paused",
	.help = "It does not wait for the job. The job's overlap policy applies.\n" JOB_NAME_HELP,
	.remote = true,
	.run = act_on_job,
};

const struct command job_pause_command = {
	.name = "job pause",
	.usage = "NAME",
	.summary = "Record a job's slots as paused, and do not run them",
	.help = "A run that has started goes on.\n" JOB_NAME_HELP,
	.remote = true,
	.run = act_on_job,
};

const struct command job_resume_command = {
	.name = "job resume",
	.usage = "NAME",
	.summary = "End a pause",
	.help = JOB_NAME_HELP,
	.remote = true,
	.run = act_on_job,
};

const struct command job_remove_command = {
	.name = "job remove",
	.usage = "NAME",
	.summary = "Remove a job that was added, and its history",
	.help = "A run that has started goes on.\n" JOB_NAME_HELP,
	.remote = true,
	.run = act_on_job,
};

const struct command job_reload_command = {
	.name = "job reload",
	.summary = "Read the job files and crontabs again",
	.help = "A file with errors keeps its last good version, and the exit status is 1.\n",
	.remote = true,
	.run = reload,
};
