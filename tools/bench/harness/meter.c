// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Meters for CPU and memory. In the counted guest a nanosecond is an
 * instruction, so the cost of anything, interrupts and kernel threads included,
 * is the time that passed less the time that the one CPU was idle. Elsewhere it
 * is this process's CPU time, and for the module also the kernel workers'.
 */
#include "meter.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support.h"

/* The sum of the numbers that follow any of @labels at the start of a line. */
static int64_t sum_fields(const char *path, const char *const *labels)
{
	FILE *file = must_open(path, "r");
	bool found = false;
	int64_t sum = 0;
	char line[256];

	while (fgets(line, sizeof(line), file)) {
		const char *text = line + strspn(line, " ");

		for (const char *const *label = labels; *label; label++) {
			if (strncmp(text, *label, strlen(*label)))
				continue;
			sum += strtoll(strpbrk(text, "0123456789"), NULL, 10);
			found = true;
		}
	}
	fclose(file);
	if (!found)
		errx(1, "%s does not give \"%s\"", path, labels[0]);
	return sum;
}

/* Waiting on io_uring is booked as waiting for I/O. */
static int64_t idle_time(void)
{
	static const char *const labels[] = { ".idle_sleeptime",
					      ".iowait_sleeptime", NULL };

	return sum_fields("/proc/timer_list", labels);
}

static int64_t workers_time(void)
{
	int64_t sum = 0;
	glob_t names;

	if (glob("/proc/[0-9]*/comm", GLOB_NOSORT, NULL, &names))
		errx(1, "cannot list /proc");
	for (size_t i = 0; i < names.gl_pathc; i++) {
		pid_t pid = strtol(names.gl_pathv[i] + strlen("/proc/"), NULL,
				   10);
		FILE *file = fopen(names.gl_pathv[i], "r");
		char name[sizeof("kworker/")];
		struct timespec time;
		clockid_t clock;

		if (!file)
			continue;
		if (fgets(name, sizeof(name), file) &&
		    !strcmp(name, "kworker/") &&
		    !clock_getcpuclockid(pid, &clock) &&
		    !clock_gettime(clock, &time))
			sum += time.tv_sec * SECOND + time.tv_nsec;
		fclose(file);
	}
	globfree(&names);
	return sum;
}

uint64_t meter_read(const struct trial *trial)
{
	return trial->counted ? now() : read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

double meter_since(const struct trial *trial, uint64_t start)
{
	uint64_t end = meter_read(trial);
	uint64_t reading = meter_read(trial) - end;

	return end - start - MIN(reading, end - start);
}

int64_t meter_correction(const struct trial *trial)
{
	if (trial->counted)
		return -idle_time();
	return trial->subject->flags & SUBJECT_MODULE ? workers_time() : 0;
}

const char *meter_unit(const struct trial *trial)
{
	return trial->counted ? "instructions" : "ns";
}

int64_t meter_free_memory(void)
{
	/* MemFree leaves out the megabytes on the per-CPU free lists. */
	static const char *const labels[] = { "pages free", "count:", NULL };
	FILE *refresh = must_open("/proc/sys/vm/stat_refresh", "w");

	fputs("1", refresh);
	fclose(refresh);
	return sum_fields("/proc/zoneinfo", labels) * getpagesize();
}
