/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What was asked of the device and what it delivered, in memory that all
 * processes share. A process may be killed anywhere, so read() writes straight
 * into the ledger, and an edit is marked as under way before it is made.
 */
#ifndef TORTURE_LEDGER_H
#define TORTURE_LEDGER_H

#include "torture.h"

#define MOST_PERIODS 4
#define MOST_PER_READ 200

/* One trigger, whose cookie is its index. */
struct entry {
	/* Unset while its adder or one editor holds it, and if they died. */
	atomic_bool settled;
	int schedule;
	__u64 id;
	__u64 deadline;
	__u64 moving_to;
	__u64 period;
	__u32 periods;
	bool cancelled;
	/* The audit's own: a bit for each period that was delivered. */
	__u32 delivered;
};

struct tally {
	__u64 triggers;
	__u64 fired;
	__u64 cancelled;
	__u64 in_doubt;
};

void open_ledger(void);
/* Check every trigger's fate, add them to @tally, and close the ledger. */
void audit_ledger(struct tally *tally);

/* Hold @count new entries, and return the first cookie, or -1 if it is full. */
long new_entries(__u32 count);
struct entry *entry_of(__u64 cookie);
/* Hold one of the later entries, or return NULL. */
struct entry *hold_entry(void);

/* Room for this thread's next read, and how many firings that brought. */
struct ktrigger_firing *journal_room(void);
void journal_advance(size_t count);
/* After a fork, so that the child does not write over its parent's. */
void leave_journal(void);

#endif /* TORTURE_LEDGER_H */
