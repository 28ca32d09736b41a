/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the commands on named schedules share. */
#ifndef KTRIGCTL_NAMED_H
#define KTRIGCTL_NAMED_H

#include <ktrigger/handle.h>

#include "../output/output.h"
#include "../when.h"

#define NAME_HELP "Another user's schedule is USER/NAME.\n"

/**
 * struct named - an open schedule
 * @name: as it was typed
 * @handle: to be closed with ktrigger_close()
 * @status: as it was when opened
 */
struct named {
	const char *name;
	struct ktrigger *handle;
	struct ktrigger_status status;
};

/* Open NAME or USER/NAME with KTRIGGER_ACCESS_*, or exit. */
void named_open(struct named *named, const char *name, unsigned int access);

/* Why an edit of its triggers failed with @code. */
const char *edit_failure(int code);

/* Exit if it is a schedule that only a program can add to or wait on. */
void named_refuse_signalling(const struct named *named);

/* What to add to a time of day to get the same instant on its clock. */
int64_t named_clock_offset(const struct named *named);

/* The trigger that @when asks for, on a clock @offset ahead of the day's. */
struct ktrigger_add when_trigger(const struct when *when, int64_t offset);

/* A time of day as a deadline on such a clock. */
uint64_t deadline_at(uint64_t time, int64_t offset);

const char *clock_name(clockid_t clock);
clockid_t parse_clock(const char *name);

/* What the caller would type to name a schedule, until the next call. */
const char *schedule_label(const struct ktrigger_status *status);

/* Such as "paused, waking", until the next call. */
const char *schedule_state(const struct ktrigger_status *status);

json_t *schedule_json(const struct ktrigger_status *status);

#endif /* KTRIGCTL_NAMED_H */
