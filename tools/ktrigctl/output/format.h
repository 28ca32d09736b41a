/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Numbers and times as text. The put_ functions make the lines that are printed
 * by the million, for which printf() costs more than all the rest. Each writes
 * at @end, adds no terminator, and returns the new end.
 */
#ifndef KTRIGCTL_FORMAT_H
#define KTRIGCTL_FORMAT_H

#include <ktrigger/calendar.h>
#include <linux/ktrigger.h>
#include <string.h>

/* Room for any one line, and for a time's worth of scratch after it. */
#define LINE_SIZE 256

/* The longest line for a firing: as JSON, with every number at its largest. */
#define FIRING_SIZE 160

static inline char *put_text(char *end, const char *text)
{
	return mempcpy(end, text, strlen(text));
}

/* This writes NUMBER_SIZE bytes, however short the number. */
#define NUMBER_SIZE 20
char *put_number(char *end, uint64_t number);

/* RFC 3339 on the realtime clock, and otherwise seconds. */
char *put_due(char *end, uint64_t due, clockid_t clock);

/* A duration, cut to three digits or two units. */
char *put_rough(char *end, uint64_t ns);

/* Pad the cell that runs from @start to @end, and part it from the next. */
char *put_padding(char *end, const char *start, int width);

/* The start of a JSON object that has an id and a cookie. */
char *put_json_trigger(char *end, uint64_t id, uint64_t cookie);

/* The line for a firing that was taken at @now, in columns or as JSON. */
char *put_firing(char *end, const struct ktrigger_firing *firing,
		 clockid_t clock, uint64_t now, bool json);

/* Print what was put from @start to @end. */
void print_line(const char *start, const char *end);

/* Print that line at once, for a firing that was taken just now. */
void print_firing(const struct ktrigger_firing *firing, clockid_t clock,
		  bool json);

/* Name the columns of put_firing(), if the output is a terminal. */
void print_firing_heading(clockid_t clock, bool json);

/* For printf(): rough(ns).text lasts to the end of the statement. */
struct words {
	char text[KTRIGGER_TIME_SIZE];
};

struct words rough(uint64_t ns);
struct words exact(uint64_t ns);
struct words grouped(uint64_t number);
struct words byte_size(uint64_t bytes);

/* A job's action: its @plugin if it has one, or else its @command. Free it. */
char *action_text(const char *command, const char *plugin);

static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

#endif /* KTRIGCTL_FORMAT_H */
