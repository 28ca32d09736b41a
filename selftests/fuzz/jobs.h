/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef FUZZ_JOBS_H
#define FUZZ_JOBS_H

#include "../../tools/jobfiles/jobfiles.h"
#include "fuzz.h"

/* Read the input as a file of @format, and check all that comes of it. */
void check_job_file(const uint8_t *data, size_t size, enum job_format format);

#endif /* FUZZ_JOBS_H */
