// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Tables, on libsmartcols. */
#include <libsmartcols.h>
#include <stdlib.h>
#include <string.h>

#include "table.h"

struct libscols_table *table_new(const char *headings)
{
	struct libscols_table *table = must(scols_new_table());
	char *copy = must(strdup(headings));
	const char *bold = colour(stdout, BOLD);

	scols_table_enable_colors(table, *bold != '\0');
	scols_table_set_column_separator(table, "  ");
	for (char *rest = copy; rest;) {
		char *name = strsep(&rest, ",");
		int flags = (*name == '>' ? SCOLS_FL_RIGHT : 0) |
			    (*name == '~' ? SCOLS_FL_TRUNC : 0);
		struct libscols_column *column = must(scols_table_new_column(
			table, name + !!flags, 0, flags));

		if (*bold)
			scols_cell_set_color(scols_column_get_header(column),
					     bold);
	}
	free(copy);
	return table;
}

static struct libscols_line *last_row(struct libscols_table *table)
{
	struct libscols_iter *iter = must(scols_new_iter(SCOLS_ITER_BACKWARD));
	struct libscols_line *row = NULL;

	scols_table_next_line(table, iter, &row);
	scols_free_iter(iter);
	return row;
}

static size_t filled_cells(struct libscols_line *row)
{
	size_t count = 0;

	while (scols_cell_get_data(scols_line_get_cell(row, count)))
		count++;
	return count;
}

void table_cell(struct libscols_table *table, const char *format, ...)
{
	struct libscols_line *row = last_row(table);
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = vformatted(format, arguments);
	va_end(arguments);

	if (!row || filled_cells(row) == scols_table_get_ncols(table))
		row = must(scols_table_new_line(table, NULL));
	scols_line_refer_data(row, filled_cells(row), text);
}

void table_colour(struct libscols_table *table, enum colour which)
{
	struct libscols_line *row = last_row(table);
	const char *sequence = colour(stdout, which);

	if (*sequence)
		scols_cell_set_color(scols_line_get_cell(row,
							 filled_cells(row) - 1),
				     sequence);
}

void table_print(struct libscols_table *table)
{
	if (!scols_table_is_empty(table) && scols_print_table(table))
		fail("cannot print the table");
	scols_unref_table(table);
}
