// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Numbers, times and firings as text. */
#include <unistd.h>

#include "format.h"
#include "output.h"
#include "when.h"

#define SECOND ((uint64_t)KTRIGGER_NS_PER_SECOND)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* A stream cannot be measured first, so a longer value shifts its line. */
#define ID_WIDTH 15
#define COOKIE_WIDTH 10
#define LATE_WIDTH 7
#define DUE_WIDTH(clock) ((clock) == CLOCK_REALTIME ? 30 : 20)

static char *put_digits(char *end, uint64_t number, int count)
{
	for (int i = count; i--; number /= 10)
		end[i] = '0' + number % 10;
	return end + count;
}

char *put_number(char *end, uint64_t number)
{
	int count = 1;

	for (uint64_t power = 10; count < 20 && number >= power; power *= 10)
		count++;
	return put_digits(end, number, count);
}

char *put_due(char *end, uint64_t due, clockid_t clock)
{
	if (clock == CLOCK_REALTIME)
		return end + ktrigger_time_format_ns(end, due);

	end = put_number(end, due / SECOND);
	*end++ = '.';
	return put_digits(end, due % SECOND, 9);
}

char *put_rough(char *end, uint64_t ns)
{
	uint64_t step = 1;

	if (ns >= DAY)
		step = HOUR;
	else if (ns >= HOUR)
		step = MINUTE;
	else if (ns >= MINUTE)
		step = SECOND;
	else
		while (ns >= 1000 * step)
			step *= 10;
	return end + ktrigger_duration_format(end, ns - ns % step);
}

char *put_padding(char *end, const char *start, int width)
{
	do
		*end++ = ' ';
	while (end - start <= width);
	*end++ = ' ';
	return end;
}

char *put_json_trigger(char *end, uint64_t id, uint64_t cookie)
{
	end = put_number(put_text(end, "{\"id\":\""), id);
	end = put_number(put_text(end, "\",\"cookie\":\""), cookie);
	return put_text(end, "\"");
}

char *put_firing(char *end, const struct ktrigger_firing *firing,
		 clockid_t clock, uint64_t now, bool json)
{
	/* The clock may have been set back since. */
	uint64_t late = now > firing->due ? now - firing->due : 0;

	if (json) {
		end = put_json_trigger(end, firing->id, firing->cookie);
		end = put_due(put_text(end, ",\"due\":\""), firing->due, clock);
		end = put_number(put_text(end, "\",\"late_ns\":"), late);
		end = put_number(put_text(end, ",\"missed\":"), firing->missed);
		return put_text(end, "}\n");
	}
	end = put_padding(put_number(end, firing->id), end, ID_WIDTH);
	end = put_padding(put_number(end, firing->cookie), end, COOKIE_WIDTH);
	end = put_padding(put_due(end, firing->due, clock), end,
			  DUE_WIDTH(clock));
	end = put_padding(put_rough(end, late), end, LATE_WIDTH);
	return put_text(put_number(end, firing->missed), "\n");
}

void print_line(const char *start, const char *end)
{
	fwrite_unlocked(start, 1, end - start, stdout);
}

void print_firing(const struct ktrigger_firing *firing, clockid_t clock,
		  bool json)
{
	char text[LINE_SIZE];

	print_line(text,
		   put_firing(text, firing, clock, clock_now(clock), json));
	flush_output();
}

void print_firing_heading(clockid_t clock, bool json)
{
	if (json || !isatty(STDOUT_FILENO))
		return;
	printf("%s%-*s  %-*s  %-*s  %-*s  MISSED%s\n", colour(stdout, BOLD),
	       ID_WIDTH, "ID", COOKIE_WIDTH, "COOKIE", DUE_WIDTH(clock), "DUE",
	       LATE_WIDTH, "LATE", colour(stdout, PLAIN));
	flush_output();
}

struct words rough(uint64_t ns)
{
	struct words words;

	*put_rough(words.text, ns) = '\0';
	return words;
}

struct words exact(uint64_t ns)
{
	struct words words;

	ktrigger_duration_format(words.text, ns);
	return words;
}

struct words grouped(uint64_t number)
{
	struct words words = {};
	uint64_t group = 1;
	char *end;

	while (number / group >= 1000)
		group *= 1000;
	end = put_number(words.text, number / group);
	while (group /= 1000)
		end = put_digits(put_text(end, ","), number / group, 3);
	return words;
}

struct words byte_size(uint64_t bytes)
{
	const char *unit = "KMGTPE";
	double size = bytes / 1024.0;
	struct words words;

	for (; size >= 1024; size /= 1024)
		unit++;
	snprintf(words.text, sizeof(words.text), "%.1f %ciB", size, *unit);
	return words;
}
