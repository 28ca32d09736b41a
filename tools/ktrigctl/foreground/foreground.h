/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What wait and run share: one trigger of their own, on either engine. */
#ifndef KTRIGCTL_FOREGROUND_H
#define KTRIGCTL_FOREGROUND_H

#include <linux/ktrigger.h>

#include "../when.h"

/**
 * struct foreground - zeroed at first
 * @when: the options
 * @json: --json
 * @clock: the clock of the firings
 * @left: how much of --count is left; the series ends when @fired makes it zero
 * @fired: called for each firing
 */
struct foreground {
	struct when when;
	bool json;
	clockid_t clock;
	uint64_t left;
	void (*fired)(struct foreground *foreground,
		      struct ktrigger_firing *firing);
};

void foreground_options(struct foreground *foreground, struct call *call);

/* Parse WHEN and fill in the rest, or exit. */
void foreground_parse(struct foreground *foreground, const struct call *call);

/* Return after the last firing. */
void foreground_run(struct foreground *foreground);

#endif /* KTRIGCTL_FOREGROUND_H */
