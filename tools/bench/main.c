// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktrigger-bench: runs workloads on subjects, and prints rows of bench.tsv. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/arguments.h"
#include "workloads/workload.h"

#define for_each(entry, table)                                  \
	for (typeof(&*__start_##table) entry = __start_##table; \
	     entry < __stop_##table; entry++)

static const char *mode;
static uint64_t seed, repeats;

static _Noreturn void explain(void)
{
	fputs("usage: ktrigger-bench counted|uncounted|native SUBJECTS WORKLOADS SIZES\n"
	      "Lists are joined by commas, and names may hold wildcards.\n"
	      "BENCH_SEED and BENCH_REPEATS override the seed and the number of runs.\n"
	      "subjects:",
	      stderr);
	for_each(subject, subjects)
		fprintf(stderr, " %s", (*subject)->name);
	fputs("\nworkloads:", stderr);
	for_each(workload, workloads)
		fprintf(stderr, " %s", (*workload)->name);
	fputs("\n", stderr);
	exit(2);
}

static void check_names(const char *subjects, const char *workloads)
{
	for_each_word(pattern, subjects) {
		bool known = false;

		for_each(subject, subjects)
			known |= listed((*subject)->name, pattern);
		if (!known) {
			warnx("no subject is called \"%s\"", pattern);
			explain();
		}
	}
	for_each_word(pattern, workloads) {
		bool known = false;

		for_each(workload, workloads)
			known |= listed((*workload)->name, pattern);
		if (!known) {
			warnx("no workload is called \"%s\"", pattern);
			explain();
		}
	}
}

/* A timerfd or a POSIX timer each needs far more than the usual limits. */
static void raise_limit(int resource, rlim_t wanted)
{
	struct rlimit limit = { wanted, wanted };

	if (!setrlimit(resource, &limit))
		return;
	must(getrlimit(resource, &limit), "getrlimit");
	limit.rlim_cur = limit.rlim_max;
	must(setrlimit(resource, &limit), "setrlimit");
}

/* Counts repeat exactly, so more seeds are worth it only where they are cheap. */
static uint64_t runs_for(const struct trial *trial)
{
	if (repeats)
		return repeats;
	if (trial->counted)
		return trial->n <= 1000 ? 3 : 1;
	return trial->n <= 100000 ? 5 : trial->n <= 1000000 ? 3 : 1;
}

/* In a process of its own, so that a failure ends no other measurement. */
static bool measure(const struct subject *subject,
		    const struct workload *workload, size_t n)
{
	struct trial trial = { subject, n, seed, !strcmp(mode, "counted"),
			       workload->variant };
	pid_t child = must(fork(), "fork");
	int status;

	if (!child) {
		for (uint64_t run = runs_for(&trial); run; run--, trial.seed++)
			workload->run(&trial);
		rows_print(mode, subject->name);
		exit(fflush(stdout) != 0);
	}
	must(waitpid(child, &status, 0), "waitpid");
	if (status)
		warnx("failed: BENCH_SEED=%" PRIu64 " %s %s %s %zu", seed, mode,
		      subject->name, workload->name, n);
	return !status;
}

static bool measure_subject(const struct subject *subject,
			    const char *workloads, size_t n)
{
	bool passed = true;

	for_each(workload, workloads)
		if (listed((*workload)->name, workloads) &&
		    !((*workload)->needs & ~subject->flags))
			passed &= measure(subject, *workload, n);
	return passed;
}

int main(int argc, char **argv)
{
	const char *repeats_text = getenv("BENCH_REPEATS");
	bool passed = true;

	if (argc != 5 || !listed(argv[1], "counted,uncounted,native"))
		explain();
	mode = argv[1];
	check_names(argv[2], argv[3]);
	seed = chosen_seed();
	if (repeats_text)
		repeats = parse_count(repeats_text, 1, MAX_REPEATS);
	raise_limit(RLIMIT_NOFILE, 1 << 21);
	raise_limit(RLIMIT_SIGPENDING, RLIM_INFINITY);

	for_each_word(size, argv[4]) {
		size_t n = parse_size(size);

		for_each(subject, subjects)
			if (listed((*subject)->name, argv[2]))
				passed &= measure_subject(*subject, argv[3], n);
	}
	return !passed;
}
