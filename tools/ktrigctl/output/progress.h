/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A line on a terminal that shows how far a long task has got. */
#ifndef KTRIGCTL_PROGRESS_H
#define KTRIGCTL_PROGRESS_H

#include <stdint.h>
#include <stdio.h>

/* Draw @part of @whole as a bar of up to @width cells; return how many. */
int print_bar(FILE *stream, uint64_t part, uint64_t whole, int width);

/* Shows nothing for a small task. @total is zero while it is unknown. */
void show_progress(const char *doing, uint64_t done, uint64_t total);

/* Call this before printing anything else. */
void end_progress(void);

#endif /* KTRIGCTL_PROGRESS_H */
