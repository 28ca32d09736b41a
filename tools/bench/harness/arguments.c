// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reading what tools/bench/one gives a program. */
#include "arguments.h"

#include <err.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

#define MAX_SIZE 16000000

bool listed(const char *name, const char *list)
{
	for_each_word(pattern, list)
		if (!fnmatch(pattern, name, 0))
			return true;
	return false;
}

uint64_t parse_count(const char *text, uint64_t least, uint64_t most)
{
	char *end;
	uint64_t value = strtoull(text, &end, 10);

	if (end == text || *end || value < least || value > most)
		errx(2, "\"%s\" is not a number from %" PRIu64 " to %" PRIu64,
		     text, least, most);
	return value;
}

size_t parse_size(const char *text)
{
	return parse_count(text, 1, MAX_SIZE);
}

uint64_t chosen_seed(void)
{
	return parse_count(getenv("BENCH_SEED") ?: "1", 0, UINT32_MAX);
}

static bool all_listed(const char *names, const char *list)
{
	for_each_word(name, names)
		if (!listed(name, list))
			return false;
	return true;
}

void expect_arguments(int argc, char **argv, const char *modes,
		      const char *subjects, const char *workloads)
{
	if (argc != 5 || !listed(argv[1], modes) ||
	    !listed(argv[2], subjects) || !all_listed(argv[3], workloads))
		errx(2, "usage: %s %s %s SIZE", modes, subjects, workloads);
}
