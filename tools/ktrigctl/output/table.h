/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Tables for people to read. Cells are made safe for a terminal. */
#ifndef KTRIGCTL_TABLE_H
#define KTRIGCTL_TABLE_H

#include "output.h"

struct libscols_table;

/*
 * @headings are parted by commas. One that starts with '>' is aligned to the
 * right, and one with '~' is cut short where a terminal is too narrow.
 */
struct libscols_table *table_new(const char *headings);

/* Fill the next cell, starting a new row when the last is full. */
void table_cell(struct libscols_table *table, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Colour the cell that was filled last. */
void table_colour(struct libscols_table *table, enum colour which);

/* Print the table, if it has rows, and release it. */
void table_print(struct libscols_table *table);

#endif /* KTRIGCTL_TABLE_H */
