/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* status NAME. */
#ifndef KTRIGCTL_COUNTERS_H
#define KTRIGCTL_COUNTERS_H

#include <stdbool.h>

void show_counters(const char *name, bool json);

#endif /* KTRIGCTL_COUNTERS_H */
