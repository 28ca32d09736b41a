// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Connection-bound triggers through the local socket: the real time that one
 * client waits for each call, and the CPU time of both sides for the pair.
 */
#include <ktrigger/client.h>

#include "../harness/arguments.h"
#include "../harness/rows.h"
#include "../harness/support.h"
#include "servers.h"

#define ROUNDS 3
#define CONNECT_TRIES 1000

static struct ktrigger_error error;
static pid_t server;
static size_t ended;

static struct ktrigger_client *start_daemon(void)
{
	const char *path = in_scratch("socket");
	struct ktrigger_client *client;

	server = server_start((const char *[]){
		KTRIGGERD, "--state", in_scratch("state"), "--socket", path,
		"--log-level", "error", NULL });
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
	struct ktrigger_client *client;
	uint32_t *order;
	uint64_t *ids;
	size_t n;

	expect_arguments(argc, argv, "native", "ktriggerd", "bound");
	n = parse_size(argv[4]);
	random_seed(chosen_seed());
	ids = harness_memory(n * sizeof(*ids));
	order = shuffle(sequence(0, n), n);
	scratch_create("/tmp");
	client = start_daemon();
	for (int round = 0; round < ROUNDS; round++)
		measure(client, ids, order, n);
	ktrigger_client_close(client);
	server_stop(server);
	rows_print(argv[1], argv[2]);
	return 0;
}
