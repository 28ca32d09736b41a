/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the fuzz targets share. A property that does not hold aborts. */
#ifndef FUZZ_H
#define FUZZ_H

#include <errno.h>
#include <ktrigger/calendar.h>
#include <require.h>
#include <string.h>

/* Each target defines this, and returns zero. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* libFuzzer's own mutator, which a replay lacks, and a target's. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room)
	__attribute__((weak));
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room,
			       unsigned int seed);

/* support.c */

/*
 * Give each of @count lines of the input, or "" for those that it lacks. They
 * last until the next call.
 */
void split_lines(const uint8_t *data, size_t size, const char **lines,
		 int count);

/* A copy that has no bytes to spare, in capitals if @upper. Free it. */
char *copy_text(const char *text, bool upper);

/* A folder of this process's own, which is also its working folder. */
const char *scratch_folder(void);

/* Set the contents of the file INPUT in that folder. */
#define INPUT "input"
void write_input(const void *data, size_t size);

/* It is UTF-8 on one line, and cannot steer a terminal. */
bool is_printable(const char *text);

void check_error(const struct ktrigger_error *error, int code);

/* calendar.c */

/* The zone @name, or UTC if there is none such. */
struct ktrigger_zone *open_any_zone(const char *name);

/* These look at the instant given, and at the changes of the clocks after it. */
void check_zone(const struct ktrigger_zone *zone, int64_t utc);
void check_cron(const struct ktrigger_cron *cron, int64_t after);

/* quick_start.c */

/* Have the next daemon find no jobs and no history. */
void empty_store(void);

#endif /* FUZZ_H */
