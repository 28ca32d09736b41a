// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Takes the place of ktriggerd's process/ and of posix_spawnp(), so that a fuzzed
 * daemon can start nothing. An attempt ends in the next turn of the loop, and
 * the first of each run fails.
 */
#include <spawn.h>
#include <sys/wait.h>

#include "../../tools/ktriggerd/process/runner.h"
#include "fuzz.h"

struct runner {
	sd_event *loop;
	report_handler *handler;
};

struct attempt {
	struct runner *runner;
	struct report report;
	void *data;
};

typeof(posix_spawnp) __wrap_posix_spawnp;

int __wrap_posix_spawnp(pid_t *pid, const char *path,
			const posix_spawn_file_actions_t *files,
			const posix_spawnattr_t *attributes, char *const argv[],
			char *const envp[])
{
	errno = EPERM;
	return errno;
}

struct runner *runner_new(sd_event *loop, int state_folder,
			  report_handler *handler)
{
	static struct runner runner;

	runner = (struct runner){ loop, handler };
	return &runner;
}

void runner_free(struct runner *runner)
{
}

static int end_attempt(sd_event_source *source, void *data)
{
	struct attempt attempt = *(struct attempt *)data;

	free(data);
	sd_event_source_disable_unref(source);
	attempt.report.ended = now(CLOCK_REALTIME);
	attempt.runner->handler(attempt.data, &attempt.report);
	return 0;
}

struct attempt *runner_adopt(struct runner *runner, int64_t run, void *data)
{
	struct attempt *attempt = calloc(1, sizeof(*attempt));
	sd_event_source *source;

	attempt->runner = runner;
	attempt->data = data;
	attempt->report.run = run;
	attempt->report.kind = REPORT_LOST;
	REQUIRE(sd_event_add_defer(runner->loop, &source, end_attempt,
				   attempt) >= 0);
	return attempt;
}

struct attempt *runner_launch(struct runner *runner,
			      const struct launch *launch, void *data)
{
	struct attempt *attempt = runner_adopt(runner, launch->terms.run, data);

	REQUIRE(launch->argv[0]);
	attempt->report.kind = REPORT_EXITED;
	attempt->report.attempt = launch->terms.attempt;
	attempt->report.started = now(CLOCK_REALTIME);
	attempt->report.status = W_EXITCODE(launch->terms.attempt == 1, 0);
	return attempt;
}

void runner_collect(struct runner *runner)
{
}

void runner_forget_reports(struct runner *runner)
{
}

void attempt_stop(struct attempt *attempt)
{
	attempt->report.kind = REPORT_STOPPED;
}
