// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The names and locks by which the daemon and its keepers find each other. */
#include <inttypes.h>
#include <stdio.h>

#include "launch.h"

const char *report_name(char name[REPORT_NAME_SIZE], int64_t run)
{
	snprintf(name, REPORT_NAME_SIZE, "%" PRId64, run);
	return name;
}

struct flock run_lock(int64_t run)
{
	return (struct flock){ .l_type = F_WRLCK, .l_start = run, .l_len = 1 };
}
