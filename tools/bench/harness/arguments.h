/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Reading what tools/bench/one gives a program. Bad usage exits with 2. */
#ifndef BENCH_ARGUMENTS_H
#define BENCH_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The words of a list are joined by commas. */
#define for_each_word(word, list)                      \
	for (char *word##_rest = strdupa(list), *word; \
	     (word = strsep(&word##_rest, ","));)

/* Whether @name matches one of the patterns in @list. */
bool listed(const char *name, const char *list);

uint64_t parse_count(const char *text, uint64_t least, uint64_t most);
size_t parse_size(const char *text);

/* $BENCH_SEED, or 1. */
uint64_t chosen_seed(void);

/*
 * Show the usage and exit unless the arguments are one of @modes, one of
 * @subjects, some of @workloads, and sizes.
 */
void expect_arguments(int argc, char **argv, const char *modes,
		      const char *subjects, const char *workloads);

#endif /* BENCH_ARGUMENTS_H */
