// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A lease queue. Each job is a periodic trigger, which a worker cancels once
 * the job is done. If the worker dies first, the job fires again for another.
 * Unrelated processes would share a named schedule in the same way.
 */
#include <err.h>
#include <ktrigger.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define JOBS 3
#define LEASE (30 * KTRIGGER_SECOND)

static void check(long ret)
{
	if (ret < 0)
		errx(1, "%s", ktrigger_strerror(ret));
}

static struct ktrigger_firing take_job(struct ktrigger *queue)
{
	struct ktrigger_firing job;

	check(ktrigger_wait(queue, &job, 1, -1));
	return job;
}

int main(void)
{
	const struct ktrigger_config config = { .clock = CLOCK_BOOTTIME };
	struct ktrigger_add job = { .period = LEASE,
				    .flags = KTRIGGER_RELATIVE };
	struct ktrigger_error error;
	struct ktrigger *queue;
	uint64_t id;
	pid_t worker;
	int i;

	if (ktrigger_create(&queue, &config, KTRIGGER_ENGINE_KERNEL, &error))
		errx(1, "%s", error.message);
	for (job.cookie = 1; job.cookie <= JOBS; job.cookie++)
		check(ktrigger_add(queue, &job, 1, &id, NULL));

	worker = fork();
	if (worker < 0)
		err(1, "fork");
	if (!worker)
		errx(1, "a worker died with job %llu", take_job(queue).cookie);
	waitpid(worker, NULL, 0);

	for (i = 0; i < JOBS; i++) {
		struct ktrigger_firing taken = take_job(queue);

		printf("job %llu done\n", taken.cookie);
		id = taken.id;
		check(ktrigger_cancel(queue, &id, 1, NULL));
	}
	ktrigger_close(queue);
	return 0;
}
