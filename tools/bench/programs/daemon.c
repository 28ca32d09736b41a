// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * ktriggerd beside Debian's cron. Each job writes a byte to a FIFO, with its
 * shell's own echo, and counts as started when that arrives.
 *
 * In the guest both read one crontab, and waiting for a minute costs nothing.
 * Natively ktriggerd runs alone, on a job file with seconds and on a real disk.
 */
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../harness/arguments.h"
#include "../harness/rows.h"
#include "../harness/support.h"
#include "servers.h"

#define CRON "build/cache/cron/usr/sbin/cron"
#define CRONTAB "/etc/cron.d/bench"
#define MINUTE (60 * SECOND)
#define STARTS 9
#define RUNS 3

struct bench {
	bool guest;
	bool cron;
	size_t n;
	const char *jobs_path;
	FILE *jobs;
	size_t job_count;
	char fifo_path[PATH_MAX];
	int fifo;
	pid_t daemon;
	uint64_t launched;
};

/* The least PAM that cron runs with, which flatters it. */
static void prepare_for_cron(void)
{
	if (system("mkdir -p /etc/cron.d /etc/pam.d /var/spool/cron/crontabs && rm -f /run/crond.* && printf '%s required pam_permit.so\\n' auth account session >/etc/pam.d/cron"))
		errx(1, "cannot prepare /etc for cron");
}

static void prepare(struct bench *bench)
{
	const char *fifo;

	if (bench->guest)
		prepare_for_cron();
	scratch_create("build/bench");
	fifo = in_scratch("started");
	must(mkfifo(fifo, 0600), fifo);
	if (!realpath(fifo, bench->fifo_path))
		err(1, "%s", fifo);
	bench->fifo = must(open(fifo, O_RDWR | O_CLOEXEC), fifo);
	bench->jobs_path = bench->guest ? CRONTAB : in_scratch("jobs");
	bench->jobs = must_open(bench->jobs_path, "we");
	bench->job_count = 0;
}

static void add_job(struct bench *bench, const char *when)
{
	size_t id = bench->job_count++;

	if (bench->guest)
		fprintf(bench->jobs, "%s root ", when);
	else
		fprintf(bench->jobs, "[job.j%zu]\ncron = %s\ncommand = ", id,
			when);
	fprintf(bench->jobs, "echo >'%s' # %zu\n", bench->fifo_path, id);
}

static void add_job_at(struct bench *bench, uint64_t due)
{
	time_t seconds = due / SECOND;
	char when[32];

	strftime(when, sizeof(when),
		 bench->guest ? "%M %H %d %m *" : "%S %M %H %d %m *",
		 localtime(&seconds));
	add_job(bench, when);
}

/* cron sleeps whole seconds, so it is least late if it starts on one. */
static void launch(struct bench *bench)
{
	const char *const cron[] = { CRON, "-f", "-L", "0", NULL };
	const char *const ktriggerd[] = { KTRIGGERD,
					  bench->guest ? "--crontab" : "--jobs",
					  bench->jobs_path,
					  "--state",
					  in_scratch("state"),
					  "--socket",
					  in_scratch("socket"),
					  "--log-level",
					  "warning",
					  NULL };

	must(fclose(bench->jobs), bench->jobs_path);
	sleep_until(now() + SECOND - read_clock(CLOCK_REALTIME) % SECOND);
	bench->launched = read_clock(CLOCK_REALTIME);
	bench->daemon = server_start(bench->cron ? cron : ktriggerd);
}

static void finish(struct bench *bench)
{
	struct pollfd fifo = { .fd = bench->fifo, .events = POLLIN };

	/* Time for the jobs to end, and for any that ran twice to show. */
	if (poll(&fifo, 1, bench->guest ? 10000 : 200))
		errx(1, "more jobs started than were due");
	server_stop(bench->daemon);
	close(bench->fifo);
	scratch_remove();
}

/* How long after @due the last of @count jobs has started. */
static uint64_t await_jobs(const struct bench *bench, size_t count,
			   uint64_t due)
{
	struct pollfd fifo = { .fd = bench->fifo, .events = POLLIN };
	uint64_t time = 0;
	char bytes[4096];

	while (count) {
		if (must(poll(&fifo, 1, 180 * 1000), "poll") == 0)
			errx(1, "%zu jobs did not start", count);
		count -= must(read(fifo.fd, bytes, MIN(count, sizeof(bytes))),
			      "read");
		time = read_clock(CLOCK_REALTIME);
		if (time < due)
			errx(1, "a job started early");
	}
	return time - due;
}

/* The first slot that leaves time to load. */
static uint64_t first_slot(uint64_t unit)
{
	return roundup(read_clock(CLOCK_REALTIME) + 2 * unit, unit);
}

/* The median lateness of a job that is due alone. */
static void measure_start(struct bench *bench)
{
	uint64_t unit = bench->guest ? MINUTE : SECOND, due = first_slot(unit);

	for (int i = 0; i < STARTS; i++)
		add_job_at(bench, due + i * unit);
	launch(bench);
	for (int i = 0; i < STARTS; i++)
		row("job-start", bench->n, "ns",
		    await_jobs(bench, 1, due + i * unit));
}

static void measure_burst(struct bench *bench)
{
	uint64_t due = first_slot(bench->guest ? MINUTE : SECOND);

	for (size_t i = 0; i < bench->n; i++)
		add_job_at(bench, due);
	launch(bench);
	row("job-burst", bench->n, "ns", await_jobs(bench, bench->n, due));
}

/* The number after @key in a file of /proc, or zero. */
static uint64_t read_figure(const char *path, const char *key)
{
	FILE *file = fopen(path, "re");
	uint64_t figure = 0;
	char line[256];

	while (file && fgets(line, sizeof(line), file))
		if (!strncmp(line, key, strlen(key)))
			figure = strtoull(line + strlen(key), NULL, 10);
	if (file)
		fclose(file);
	return figure;
}

/* The sum of a figure of /proc/PID/@files over a process and its descendants. */
static uint64_t sum_family(pid_t pid, const char *files, const char *key)
{
	uint64_t sum = 0;
	FILE *children;
	char path[64];
	glob_t found;
	pid_t child;

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, files);
	if (glob(path, 0, NULL, &found))
		errx(1, "%s is gone", path);
	for (size_t i = 0; i < found.gl_pathc; i++)
		sum += read_figure(found.gl_pathv[i], key);
	globfree(&found);

	snprintf(path, sizeof(path), "/proc/%d/task/%d/children", pid, pid);
	children = must_open(path, "re");
	while (fscanf(children, "%d", &child) == 1)
		sum += sum_family(child, files, key);
	fclose(children);
	return sum;
}

static uint64_t count_sleeps(pid_t pid)
{
	return sum_family(pid, "task/*/status", "voluntary_ctxt_switches:");
}

static bool is_asleep(pid_t pid)
{
	char path[32], state = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	file = fopen(path, "re");
	if (!file || fscanf(file, "%*d %*s %c", &state) != 1 || state == 'Z')
		errx(1, "the daemon is gone");
	fclose(file);
	return state == 'S';
}

/* Jobs are loaded once an @reboot job has started and the daemon is asleep. */
static void measure_load(struct bench *bench)
{
	uint64_t soonest = read_clock(CLOCK_REALTIME) + 24 * HOUR, sleeps;

	for (size_t i = 1; i < bench->n; i++)
		add_job_at(bench, soonest + random_below(HOUR * 24 * 300));
	add_job(bench, "@reboot");
	launch(bench);
	await_jobs(bench, 1, bench->launched);
	while (!is_asleep(bench->daemon))
		sleep_until(now() + MILLISECOND);
	row("job-load", bench->n, "ns",
	    read_clock(CLOCK_REALTIME) - bench->launched);

	sleep_until(now() + SECOND);
	row("job-memory", bench->n, "bytes",
	    1024.0 * sum_family(bench->daemon, "status", "VmHWM:"));
	if (!bench->guest)
		return;
	sleeps = count_sleeps(bench->daemon);
	sleep_until(now() + HOUR);
	row("job-wakes", bench->n, "wakes/h",
	    count_sleeps(bench->daemon) - sleeps);
}

static void measure(struct bench *bench, const char *workload)
{
	prepare(bench);
	if (!strcmp(workload, "job-start"))
		measure_start(bench);
	else if (!strcmp(workload, "job-burst"))
		measure_burst(bench);
	else
		measure_load(bench);
	finish(bench);
}

int main(int argc, char **argv)
{
	struct bench bench = {};

	expect_arguments(argc, argv, "counted,native", "ktriggerd,cron",
			 "job-start,job-burst,job-load");
	bench.n = parse_size(argv[4]);
	bench.guest = strcmp(argv[1], "native");
	bench.cron = !strcmp(argv[2], "cron");
	if (bench.guest ? !getenv("KTRIGGER_MODULE") : bench.cron)
		errx(2, "that writes to /etc, and so runs only in the guest");

	/* In a fresh guest the first to ask spends a second making entropy. */
	must(getrandom(&(char){ 0 }, 1, 0), "getrandom");
	random_seed(chosen_seed());
	for_each_word(workload, argv[3]) {
		/* Counts repeat exactly, and job-start has a median of its own. */
		bool once = bench.guest || !strcmp(workload, "job-start");

		for (int run = once ? 1 : RUNS; run; run--)
			measure(&bench, workload);
	}
	rows_print(argv[1], argv[2]);
	return 0;
}
