// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The names of months and weekdays. */
#include "scan.h"

const char *const kt_month_names[] = {
	"january",  "february", "march",  "april",     "may",
	"june",	    "july",	"august", "september", "october",
	"november", "december", NULL,
};

const char *const kt_weekday_names[] = {
	"sunday",   "monday", "tuesday",  "wednesday",
	"thursday", "friday", "saturday", NULL,
};

int kt_scan_name(const char **cursor, const char *const *names)
{
	for (int i = 0; names[i]; i++) {
		const char *name = names[i];
		const char brief[] = { name[0], name[1], name[2], '\0' };

		if (kt_scan_word(cursor, name) || kt_scan_word(cursor, brief))
			return i;
	}
	return -1;
}
