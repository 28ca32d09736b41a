/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What each user takes of the daemon, and the limits on that. */
#ifndef KTRIGGERD_ACCOUNT_H
#define KTRIGGERD_ACCOUNT_H

#include "../daemon.h"

#define USER_JOBS_MAX 1000
#define USER_RUNS_MAX 2000
#define USER_CONNECTIONS_MAX 64
#define USER_SLOTS_PER_SECOND 100
#define USER_RECORDS_MAX 50000
#define USER_KEY_BYTES_MAX (16 << 20)

struct account {
	uid_t uid;
	char *name; /* see account_name() */
	uint64_t nameless_until; /* on the boot clock */
	bool limited;
	unsigned int connections;
	unsigned int runs;
	unsigned int history; /* records kept for each of its jobs */
	bool recount; /* the store has gained or lost one of those */

	/* Of the jobs that were added over the socket: */
	unsigned int jobs;
	uint64_t slots_per_hour;
	size_t key_bytes;
	uint64_t paid_until; /* see account_spend_slot() */
};

struct account *account_get(struct daemon *daemon, uid_t uid);
void accounts_free(struct daemon *daemon);

/* What stands for the user on every machine, or NULL. It never changes. */
const char *account_name(struct account *account);

/*
 * Whether @name is that. A look-up can wait on the network, and holds up every
 * job, so this is all that is done with a name that an ordinary user gives.
 */
bool account_is_called(struct account *account, const char *name);

/* Fails with -EDQUOT if @def would take its owner past a limit. */
int account_check(const struct account *account, const struct job_def *def,
		  struct ktrigger_error *error);

/* After a commit: share out anew the records of users whose jobs have changed. */
void accounts_share_history(struct daemon *daemon);

/* Count @def in, with a @sign of 1, or out, with -1. NULL is ignored. */
void account_charge(struct account *account, const struct job_def *def,
		    int sign);

/*
 * Count a slot of a schedule plugin, which account_charge() cannot foresee.
 * Returns how long to wait for it, to stay within the owner's rate.
 */
uint64_t account_spend_slot(struct account *account, const struct job_def *def);

#endif /* KTRIGGERD_ACCOUNT_H */
