/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Results, gathered over repeats and printed as rows of bench.tsv. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include <stddef.h>

#define MAX_REPEATS 99

void row(const char *workload, size_t n, const char *unit, double value);

/* Print the median of each row. */
void rows_print(const char *mode, const char *subject);

#endif /* BENCH_ROWS_H */
