// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The time from when many cluster slots are due together until another session
 * of PostgreSQL sees all their claims. The database syncs as usual, and shares
 * this machine with the nodes. A long jitter keeps the commands out of it.
 */
#include <libpq-fe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../harness/arguments.h"
#include "../harness/rows.h"
#include "../harness/support.h"
#include "servers.h"

#define ROUNDS 5
#define PERIOD_SECONDS 4
#define NODES_MAX 5
#define PATIENCE (120 * SECOND)
#define POLL_INTERVAL (5 * MILLISECOND)
#define TEXT_SIZE 256

static char conninfo[TEXT_SIZE];
static PGconn *database;

static void pause_within(uint64_t deadline, const char *what)
{
	if (now() > deadline)
		errx(1, "gave up waiting for %s", what);
	sleep_until(now() + POLL_INTERVAL);
}

/* A query that fails, as before the tables are made, counts nothing. */
static void await_count(const char *query, long wanted)
{
	for (uint64_t deadline = now() + PATIENCE;;) {
		PGresult *result = PQexec(database, query);
		long count = PQntuples(result) ?
				     strtol(PQgetvalue(result, 0, 0), NULL,
					    10) :
				     0;

		PQclear(result);
		if (count == wanted)
			return;
		pause_within(deadline, query);
	}
}

static void write_jobs(const char *path, int nodes, long count)
{
	FILE *file = must_open(path, "we");

	for (long i = 0; i < count; i++)
		fprintf(file,
			"[job.j%d-%ld-%ld]\nevery = %ds\ncluster = true\njitter = 10000d\ncommand = true\n",
			nodes, count, i, PERIOD_SECONDS);
	must(fclose(file), path);
}

static pid_t start_node(const char *jobs)
{
	static int number;

	number++;
	return server_start(
		(const char *[]){ KTRIGGERD, "--jobs", jobs, "--state",
				  in_scratch("state%d", number), "--socket",
				  in_scratch("socket%d", number), "--cluster",
				  conninfo, "--log-level", "error", NULL });
}

static double time_round(long count)
{
	uint64_t due = roundup(read_clock(CLOCK_REALTIME),
			       PERIOD_SECONDS * SECOND);
	char query[TEXT_SIZE];

	snprintf(query, sizeof(query),
		 "SELECT count(*) FROM ktrigger_slots WHERE due = %llu",
		 (unsigned long long)due);
	clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME,
			&(struct timespec){ due / SECOND, 0 }, NULL);
	await_count(query, count);
	return read_clock(CLOCK_REALTIME) - due;
}

static void measure(const char *workload, long count)
{
	int nodes = strcmp(workload, "claim-5-nodes") ? 1 : NODES_MAX;
	const char *jobs = in_scratch("jobs%d", nodes);
	pid_t pids[NODES_MAX];

	write_jobs(jobs, nodes, count);
	for (int i = 0; i < nodes; i++)
		pids[i] = start_node(jobs);
	await_count(
		"SELECT count(*) FROM ktrigger_definitions JOIN ktrigger_connected USING (node)",
		nodes * count);
	for (int round = 0; round < ROUNDS; round++)
		row(workload, count, "ns", time_round(count));
	for (int i = 0; i < nodes; i++)
		server_stop(pids[i]);
}

static pid_t start_database(void)
{
	const char *folder = in_scratch("postgres");
	pid_t pid = server_start(
		(const char *[]){ "selftests/cluster/postgres", folder, "-c",
				  "log_min_messages=panic", NULL });

	snprintf(conninfo, sizeof(conninfo),
		 "host=%s port=5432 user=postgres dbname=postgres", folder);
	for (uint64_t deadline = now() + PATIENCE;
	     PQping(conninfo) != PQPING_OK;)
		pause_within(deadline, "PostgreSQL");
	database = PQconnectdb(conninfo);
	return pid;
}

int main(int argc, char **argv)
{
	pid_t server;

	expect_arguments(argc, argv, "native", "ktriggerd",
			 "claim-1-node,claim-5-nodes");
	/* Unlike /tmp, this is on a disk. */
	scratch_create("/var/tmp");
	server = start_database();
	for_each_word(workload, argv[3])
		for_each_word(size, argv[4])
			measure(workload, parse_size(size));
	PQfinish(database);
	server_stop(server);
	rows_print(argv[1], argv[2]);
	return 0;
}
