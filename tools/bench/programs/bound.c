// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Connection-bound triggers through the local socket: the real time that one
 * client waits for each call, and the CPU time of both sides for the pair.
 */
#include <ftw.h>
#include <ktrigger/client.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../harness/rows.h"
#include "../harness/support.h"

#define FOLDER "/tmp/ktrigger-bench.XXXXXX"
#define ROUNDS 3
#define CONNECT_TRIES 1000

static char folder[sizeof(FOLDER)] = FOLDER;
static struct ktrigger_error error;
static pid_t server;
static size_t ended;

static int remove_entry(const char *path, const struct stat *file, int kind,
			struct FTW *place)
{
	(void)file, (void)kind, (void)place;
	return remove(path);
}

static void stop_server(void)
{
	kill(server, SIGTERM);
	waitpid(server, NULL, 0);
	nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static struct ktrigger_client *start_server(void)
{
	char path[sizeof(FOLDER "/socket")];
	const char *const argv[] = { "ktriggerd", "--state", folder,
				     "--socket",  path,	     "--log-level",
				     "error",	  NULL };
	struct ktrigger_client *client;

	if (!mkdtemp(folder))
		err(1, "%s", folder);
	snprintf(path, sizeof(path), "%s/socket", folder);
	must_code(-posix_spawn(&server, "build/bin/ktriggerd", NULL, NULL,
			       (char **)argv, environ),
		  "build/bin/ktriggerd");
	atexit(stop_server);
	for (int i = 0; i < CONNECT_TRIES; i++) {
		if (!ktrigger_client_connect(&client, path, &error))
			return client;
		sleep_until(now() + 10 * MILLISECOND);
	}
	errx(1, "%s", error.message);
}

static uint64_t cpu_of_both(void)
{
	clockid_t theirs;

	must_code(-clock_getcpuclockid(server, &theirs), "the daemon's clock");
	return read_clock(theirs) + read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

static void count_end(void *data)
{
	(*(size_t *)data)++;
}

static void measure(struct ktrigger_client *client, uint64_t *ids,
		    const uint32_t *order, size_t n)
{
	struct ktrigger_server_action action = { .command = "true",
						 .done = count_end,
						 .data = &ended };
	uint64_t cpu = cpu_of_both(), start = now(), middle;

	ended = 0;
	for (size_t i = 0; i < n; i++) {
		struct ktrigger_schedule schedule = { .delay = random_far() };

		if (ktrigger_client_schedule(client, &schedule, &action,
					     &ids[i], &error))
			errx(1, "%s", error.message);
	}
	middle = now();
	for (size_t i = 0; i < n; i++)
		if (ktrigger_client_unschedule(client, ids[order[i]], &error))
			errx(1, "%s", error.message);
	must_code(ktrigger_client_dispatch(client, &error), "dispatch");
	row("bound-add", n, "ns", (double)(middle - start) / n);
	row("bound-cancel", n, "ns", (double)(now() - middle) / n);
	row("bound-cpu", n, "ns", (double)(cpu_of_both() - cpu) / n);
	if (ended != n)
		errx(1, "%zu triggers ended, not %zu", ended, n);
}

int main(int argc, char **argv)
{
	size_t n = argc == 5 ? strtoul(argv[4], NULL, 10) : 0;
	struct ktrigger_client *client;
	uint32_t *order;
	uint64_t *ids;

	if (!n || strcmp(argv[1], "native"))
		errx(2, "usage: native ktriggerd bound SIZE");
	random_seed(strtoull(getenv("BENCH_SEED") ?: "1", NULL, 10));
	ids = harness_memory(n * sizeof(*ids));
	order = shuffle(sequence(0, n), n);
	client = start_server();
	for (int round = 0; round < ROUNDS; round++)
		measure(client, ids, order, n);
	ktrigger_client_close(client);
	rows_print(argv[1], argv[2]);
	return 0;
}
