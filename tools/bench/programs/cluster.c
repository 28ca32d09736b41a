// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The time from when many cluster slots are due together until another session
 * of PostgreSQL sees all their claims. The database syncs as usual, and shares
 * this machine with the nodes. A long jitter keeps the commands out of it.
 */
#include <ftw.h>
#include <libpq-fe.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../harness/rows.h"
#include "../harness/support.h"

#define ROUNDS 5
#define PERIOD_SECONDS 4
#define NODES_MAX 5
#define PATIENCE (120 * SECOND)
#define POLL_INTERVAL (5 * MILLISECOND)
#define TEXT_SIZE 256

/* Unlike /tmp, this is on a disk. */
static char folder[32] = "/var/tmp/ktrigger-bench.XXXXXX";
static char conninfo[TEXT_SIZE];
static PGconn *database;

static char *in_folder(char path[TEXT_SIZE], const char *name, int number)
{
	snprintf(path, TEXT_SIZE, "%s/%s%d", folder, name, number);
	return path;
}

static pid_t start(const char *const *argv)
{
	pid_t pid = must(fork(), "fork");

	if (pid)
		return pid;
	prctl(PR_SET_PDEATHSIG, SIGINT);
	execv(argv[0], (char **)argv);
	warn("%s", argv[0]);
	_exit(1);
}

static void stop(pid_t pid)
{
	kill(pid, SIGINT);
	waitpid(pid, NULL, 0);
}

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
	FILE *file = fopen(path, "we");

	if (!file)
		err(1, "%s", path);
	for (long i = 0; i < count; i++)
		fprintf(file,
			"[job.j%d-%ld-%ld]\nevery = %ds\ncluster = true\njitter = 10000d\ncommand = true\n",
			nodes, count, i, PERIOD_SECONDS);
	must(fclose(file), path);
}

static pid_t start_node(const char *jobs)
{
	char state[TEXT_SIZE], socket[TEXT_SIZE];
	static int number;

	number++;
	return start((const char *[]){
		"build/bin/ktriggerd", "--jobs", jobs, "--state",
		in_folder(state, "state", number), "--socket",
		in_folder(socket, "socket", number), "--cluster", conninfo,
		"--log-level", "error", NULL });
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
	pid_t pids[NODES_MAX];
	char jobs[TEXT_SIZE];

	write_jobs(in_folder(jobs, "jobs", nodes), nodes, count);
	for (int i = 0; i < nodes; i++)
		pids[i] = start_node(jobs);
	await_count(
		"SELECT count(*) FROM ktrigger_definitions JOIN ktrigger_connected USING (node)",
		nodes * count);
	for (int round = 0; round < ROUNDS; round++)
		row(workload, count, "ns", time_round(count));
	for (int i = 0; i < nodes; i++)
		stop(pids[i]);
}

static pid_t start_database(void)
{
	char path[TEXT_SIZE];
	pid_t pid = start((const char *[]){
		"selftests/cluster/postgres", in_folder(path, "postgres", 0),
		"-c", "log_min_messages=panic", NULL });

	snprintf(conninfo, sizeof(conninfo),
		 "host=%s/postgres0 port=5432 user=postgres dbname=postgres",
		 folder);
	for (uint64_t deadline = now() + PATIENCE;
	     PQping(conninfo) != PQPING_OK;)
		pause_within(deadline, "PostgreSQL");
	database = PQconnectdb(conninfo);
	return pid;
}

static int remove_one(const char *path, const struct stat *file, int kind,
		      struct FTW *place)
{
	return remove(path);
}

int main(int argc, char **argv)
{
	const char *workload, *size;
	pid_t server;

	if (argc != 5 || strcmp(argv[1], "native"))
		errx(2,
		     "usage: native ktriggerd claim-1-node,claim-5-nodes SIZES");
	umask(022);
	if (!mkdtemp(folder) || chmod(folder, 0755))
		err(1, "%s", folder);
	server = start_database();
	while ((workload = strsep(&argv[3], ",")))
		for (char *sizes = strdupa(argv[4]);
		     (size = strsep(&sizes, ","));)
			measure(workload, strtol(size, NULL, 10));
	PQfinish(database);
	stop(server);
	nftw(folder, remove_one, 16, FTW_DEPTH | FTW_PHYS);
	rows_print(argv[1], argv[2]);
	return 0;
}
