/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A process whose threads make every call there is, until it is killed. */
#ifndef TORTURE_RACER_H
#define TORTURE_RACER_H

#include "ledger.h"

/* One for each clock. The first is private, and the others are named. */
#define QUEUES 4

/* What racers inherit. */
struct arena {
	int queues[QUEUES];
	int signalling;
	int post[2];
	/* The sum of backward steps that were begun, and that are over. */
	atomic_ullong back_begun;
	atomic_ullong back_done;
	atomic_ullong calls;
};

/* In shared memory. */
extern struct arena *arena;

void open_arena(void);
/* Read into the ledger what is due, and return what read() did. */
long read_queue(int queue, int flags);
_Noreturn void race(void);

#endif /* TORTURE_RACER_H */
