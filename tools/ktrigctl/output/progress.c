// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Bars, and the line that shows progress. */
#include <langinfo.h>

#include "format.h"
#include "output.h"
#include "progress.h"

#define PROGRESS_STEP 32768
#define PROGRESS_WIDTH 30

/* How much of the terminal's line is in use. */
static int shown;

int print_bar(FILE *stream, uint64_t part, uint64_t whole, int width)
{
	static const char *const blocks[] = { "\u258f", "\u258e", "\u258d",
					      "\u258c", "\u258b", "\u258a",
					      "\u2589", "\u2588" };
	bool unicode = !strcmp(nl_langinfo(CODESET), "UTF-8");
	int eighths, cells = 0;

	if (!part)
		return 0;

	/* However little there is, it must not look like nothing. */
	eighths = (int)(8.0 * width * part / whole) ?: 1;
	fputs(colour(stream, CYAN), stream);
	for (; eighths > 0; eighths -= 8, cells++)
		fputs(unicode ? blocks[eighths < 8 ? eighths - 1 : 7] : "#",
		      stream);
	fputs(colour(stream, PLAIN), stream);
	return cells;
}

void show_progress(const char *doing, uint64_t done, uint64_t total)
{
	int length;

	if (!done || done % PROGRESS_STEP || !is_screen(stderr))
		return;

	length = fprintf(stderr, "\r%-10s %10s", doing, grouped(done).text);
	if (total) {
		int cells;

		length += fprintf(stderr, " of %s [", grouped(total).text);
		cells = print_bar(stderr, done, total, PROGRESS_WIDTH);
		length += cells +
			  fprintf(stderr, "%*s]", PROGRESS_WIDTH - cells, "");
	}
	if (length < shown)
		fprintf(stderr, "%*s", shown - length, "");
	shown = length;
}

void end_progress(void)
{
	if (shown)
		fprintf(stderr, "\r%*s\r", shown, "");
	shown = 0;
}
