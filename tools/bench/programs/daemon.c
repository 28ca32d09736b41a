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
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../harness/rows.h"
#include "../harness/support.h"

#define KTRIGGERD "build/bin/ktriggerd"
#define CRON "build/cache/cron/usr/sbin/cron"
#define CRONTAB "/etc/cron.d/bench"
#define SCRATCH "build/bench/daemon.d"
#define JOB_FILE SCRATCH "/jobs"
#define MINUTE (60 * SECOND)
#define STARTS 9

struct bench {
	bool guest;
	bool cron;
	size_t n;
	FILE *jobs;
	size_t job_count;
	char fifo_path[PATH_MAX];
	int fifo;
	pid_t daemon;
	uint64_t launched;
};

static void shell(const char *command)
{
	if (system(command))
		errx(1, "failed: %s", command);
}

static void prepare(struct bench *bench)
{
	shell("rm -rf " SCRATCH " && mkdir -p " SCRATCH);
	/* The least PAM that cron runs with, which flatters it. */
	if (bench->guest)
		shell("mkdir -p /etc/cron.d /etc/pam.d /var/spool/cron/crontabs && rm -f /run/crond.* && printf '%s required pam_permit.so\\n' auth account session >/etc/pam.d/cron");
	must(mkfifo(SCRATCH "/started", 0600), "mkfifo");
	if (!realpath(SCRATCH "/started", bench->fifo_path))
		err(1, SCRATCH);
	bench->fifo = must(open(bench->fifo_path, O_RDWR | O_CLOEXEC), "FIFO");
	bench->jobs = fopen(bench->guest ? CRONTAB : JOB_FILE, "we");
	if (!bench->jobs)
		err(1, "the file of jobs");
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
	must(fclose(bench->jobs), "the file of jobs");
	sleep_until(now() + SECOND - read_clock(CLOCK_REALTIME) % SECOND);
	bench->launched = read_clock(CLOCK_REALTIME);
	bench->daemon = must(fork(), "fork");
	if (bench->daemon)
		return;
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (bench->cron)
		execl(CRON, "cron", "-f", "-L", "0", NULL);
	else
		execl(KTRIGGERD, "ktriggerd",
		      bench->guest ? "--crontab" : "--jobs",
		      bench->guest ? CRONTAB : JOB_FILE, "--state",
		      SCRATCH "/state", "--socket", SCRATCH "/socket",
		      "--log-level", "warning", NULL);
	err(1, "%s", bench->cron ? CRON : KTRIGGERD);
}

static void finish(struct bench *bench)
{
	struct pollfd fifo = { .fd = bench->fifo, .events = POLLIN };

	/* Time for the jobs to end, and for any that ran twice to show. */
	if (poll(&fifo, 1, bench->guest ? 10000 : 200))
		errx(1, "more jobs started than were due");
	kill(bench->daemon, SIGTERM);
	must(waitpid(bench->daemon, NULL, 0), "waitpid");
	close(bench->fifo);
	shell("rm -r " SCRATCH);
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
	children = fopen(path, "re");
	if (!children)
		err(1, "%s", path);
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
	else if (!strcmp(workload, "job-load"))
		measure_load(bench);
	else
		errx(2, "no workload is called \"%s\"", workload);
	finish(bench);
}

int main(int argc, char **argv)
{
	const char *seed = getenv("BENCH_SEED");
	struct bench bench = { .n = argc == 5 ? atol(argv[4]) : 0 };

	if (!bench.n)
		errx(2,
		     "usage: counted|native ktriggerd|cron job-start|job-burst|job-load SIZE");
	bench.guest = strcmp(argv[1], "native");
	bench.cron = !strcmp(argv[2], "cron");
	if (!bench.cron && strcmp(argv[2], "ktriggerd"))
		errx(2, "no subject is called \"%s\"", argv[2]);
	if (bench.guest ? !getenv("KTRIGGER_MODULE") : bench.cron)
		errx(2, "that writes to /etc, and so runs only in the guest");

	/* In a fresh guest the first to ask spends a second making entropy. */
	must(getrandom(&(char){ 0 }, 1, 0), "getrandom");
	umask(022);
	random_seed(seed ? strtoull(seed, NULL, 10) : 1);
	measure(&bench, argv[3]);
	if (!bench.guest && strcmp(argv[3], "job-start"))
		for (int i = 1; i < 3; i++)
			measure(&bench, argv[3]);
	rows_print(argv[1], argv[2]);
	return 0;
}
