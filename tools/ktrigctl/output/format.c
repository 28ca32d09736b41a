// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Numbers, times and firings as text. */
#include <unistd.h>

#include "../when.h"
#include "format.h"
#include "output.h"

/* A stream cannot be measured first, so a longer value shifts its line. */
#define ID_WIDTH 20
#define COOKIE_WIDTH 8
#define LATE_WIDTH 7
#define DUE_WIDTH(clock) ((clock) == CLOCK_REALTIME ? 30 : 20)

static char *put_digits(char *end, uint64_t number, int count)
{
	for (int i = count; i--; number /= 10)
		end[i] = '0' + number % 10;
	return end + count;
}

/* clang-format off */
#define TENS(t) t "0" t "1" t "2" t "3" t "4" t "5" t "6" t "7" t "8" t "9"
static const char pairs[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4")
			    TENS("5") TENS("6") TENS("7") TENS("8") TENS("9");
/* clang-format on */

char *put_number(char *end, uint64_t number)
{
	char digits[2 * NUMBER_SIZE] = {};
	char *first = digits + NUMBER_SIZE;

	for (; number >= 100; number /= 100)
		memcpy(first -= 2, pairs + number % 100 * 2, 2);
	memcpy(first -= 2, pairs + number * 2, 2);
	first += number < 10;

	/* A fixed size is a few moves, where the true one would be a call. */
	memcpy(end, first, NUMBER_SIZE);
	return end + (digits + NUMBER_SIZE - first);
}

char *put_due(char *end, uint64_t due, clockid_t clock)
{
	if (clock == CLOCK_REALTIME)
		return end + ktrigger_time_format_ns(end, due);

	end = put_number(end, due / KTRIGGER_SECOND);
	*end++ = '.';
	return put_digits(end, due % KTRIGGER_SECOND, 9);
}

char *put_rough(char *end, uint64_t ns)
{
	static const struct unit {
		uint64_t ns;
		char name[4];
	} units[] = { { KTRIGGER_DAY, "d" },
		      { KTRIGGER_HOUR, "h" },
		      { KTRIGGER_MINUTE, "m" },
		      { KTRIGGER_SECOND, "s" },
		      { KTRIGGER_MILLISECOND, "ms" },
		      { KTRIGGER_MICROSECOND, "us" },
		      { 1, "ns" } };
	const struct unit *unit = units;
	uint64_t whole, rest;

	while (ns < unit->ns && unit->ns > 1)
		unit++;
	whole = ns / unit->ns;
	rest = ns % unit->ns;
	end = put_number(end, whole);
	if (whole < 100 && unit->ns > KTRIGGER_SECOND) {
		end = put_text(end, unit->name);
		unit++;
		end = put_digits(end, rest / unit->ns, 2);
	} else if (whole < 100 && unit->ns > 1) {
		*end++ = '.';
		end = whole < 10 ? put_digits(end, 100 * rest / unit->ns, 2) :
				   put_digits(end, 10 * rest / unit->ns, 1);
	}
	return put_text(end, unit->name);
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
		   put_firing(text, firing, clock, read_clock(clock), json));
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
	struct words words;
	uint64_t group = 1;
	char *end;

	while (number / group >= 1000)
		group *= 1000;
	end = put_number(words.text, number / group);
	while (group /= 1000)
		end = put_digits(put_text(end, ","), number / group, 3);
	*end = '\0';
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

char *action_text(const char *command, const char *plugin)
{
	return plugin && *plugin ? formatted("plugin %s", plugin) :
				   formatted("%s", command);
}
