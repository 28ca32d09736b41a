// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A job file. */
#include "../jobs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	check_job_file(data, size, JOB_FORMAT_KEYS);
	return 0;
}
