// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A crontab, read both as the system's and as a user's. */
#include "../jobs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	check_job_file(data, size, JOB_FORMAT_CRONTAB);
	check_job_file(data, size, JOB_FORMAT_USER_CRONTAB);
	return 0;
}
