// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Results, gathered over repeats and printed as rows of bench.tsv. */
#include "rows.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "support.h"

#define MAX_ROWS 64

/* In the order of their first values, up to one with none. */
static struct row {
	char workload[48];
	size_t n;
	const char *unit;
	/* In tenths. */
	uint64_t values[MAX_REPEATS];
	size_t count;
} rows[MAX_ROWS + 1];

void row(const char *workload, size_t n, const char *unit, double value)
{
	struct row *row = rows;

	while (row->count && (strcmp(row->workload, workload) || row->n != n))
		row++;
	assert(row < rows + MAX_ROWS);
	snprintf(row->workload, sizeof(row->workload), "%s", workload);
	row->n = n;
	row->unit = unit;
	row->values[row->count++] = MAX(value, 0) * 10 + 0.5;
}

void rows_print(const char *mode, const char *subject)
{
	for (struct row *row = rows; row->count; row++) {
		uint64_t median;

		sort_times(row->values, row->count);
		median = row->values[row->count / 2];
		printf("%s\t%s\t%zu\t%s\t%s\t%.1f\n", mode, row->workload,
		       row->n, subject, row->unit, median / 10.0);
	}
}
