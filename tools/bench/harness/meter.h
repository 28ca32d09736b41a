/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Meters for CPU and memory. */
#ifndef BENCH_METER_H
#define BENCH_METER_H

#include "trial.h"

/*
 * The cost of work that never sleeps is the difference of two readings, less
 * the cost of one, which meter_since() takes off.
 */
uint64_t meter_read(const struct trial *trial);
double meter_since(const struct trial *trial, uint64_t start);

/*
 * Where the work sleeps, add the difference of two of these. The kernel lists
 * its timers in quadratic time to answer, so take both while none is armed.
 */
int64_t meter_correction(const struct trial *trial);

/* "instructions" or "ns". */
const char *meter_unit(const struct trial *trial);

/* The machine's free memory in bytes, exact to a page. Needs root. */
int64_t meter_free_memory(void);

#endif /* BENCH_METER_H */
