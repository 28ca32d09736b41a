/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Time: each job's trigger, jumps of the clock, and changes to zones. */
#ifndef KTRIGGERD_CLOCK_H
#define KTRIGGERD_CLOCK_H

#include "../jobs/job.h"

/* Exits on failure. */
struct clock *clock_new(struct daemon *daemon);
void clock_free(struct clock *clock);

/*
 * Return the time, having first dealt with any step of the clock, or sleep of
 * the machine, since the last call.
 */
uint64_t clock_check(struct clock *clock);

/* Put each job whose trigger has fired on the ledger. */
void clock_collect(struct clock *clock);

/* Set the job's trigger for its next slot. */
void clock_arm(struct job *job);
void clock_forget(struct job *job);

/* zones.c */

struct zone_watch *zone_watch_new(struct daemon *daemon);
void zone_watch_free(struct zone_watch *watch);

/* Follow any change to the files of the zones in use. */
void zones_check(struct daemon *daemon);

#endif /* KTRIGGERD_CLOCK_H */
