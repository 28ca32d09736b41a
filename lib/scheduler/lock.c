// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The paths of the scheduler's lock that sleep and wake. */
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lock.h"

static void futex(atomic_uint *word, int operation, unsigned int value)
{
	syscall(SYS_futex, word, operation, value, NULL);
}

/* This also restores the mark that kt_lock_begin() may have overwritten. */
void kt_lock_contended(struct kt_lock *lock)
{
	while (atomic_exchange(&lock->state, KT_CONTENDED))
		futex(&lock->state, FUTEX_WAIT_PRIVATE, KT_CONTENDED);
}

void kt_lock_hand_over(struct kt_lock *lock)
{
	futex(&lock->state, FUTEX_WAKE_PRIVATE, 1);
}

void kt_lock_wake_all(struct kt_lock *lock)
{
	lock->awaited = false;
	lock->changes++;
	futex(&lock->changes, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void kt_lock_await(struct kt_lock *lock)
{
	unsigned int changes = lock->changes;

	lock->awaited = true;
	kt_unlock(lock);
	futex(&lock->changes, FUTEX_WAIT_PRIVATE, changes);
	kt_lock(lock);
}
