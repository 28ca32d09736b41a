/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The scheduler's lock, with one condition for all who wait under it.
 *
 * A pthread mutex costs some 45 instructions a pair, and a trigger's life takes
 * three pairs: half of all that the scheduler may add to the engine's cost.
 */
#ifndef KT_LOCK_H
#define KT_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>

enum kt_lock_state {
	KT_UNLOCKED,
	KT_LOCKED,
	KT_CONTENDED
};

struct kt_lock {
	atomic_uint state;
	atomic_uint changes;
	bool awaited; /* guarded by the lock itself */
};

void kt_lock_contended(struct kt_lock *lock);
void kt_lock_hand_over(struct kt_lock *lock);
void kt_lock_wake_all(struct kt_lock *lock);

/* Drop the lock until the next kt_lock_announce(), or spuriously. */
void kt_lock_await(struct kt_lock *lock);

static inline void kt_lock(struct kt_lock *lock)
{
	if (atomic_exchange_explicit(&lock->state, KT_LOCKED,
				     memory_order_acquire))
		kt_lock_contended(lock);
}

static inline void kt_unlock(struct kt_lock *lock)
{
	if (atomic_exchange_explicit(&lock->state, KT_UNLOCKED,
				     memory_order_release) == KT_CONTENDED)
		kt_lock_hand_over(lock);
}

/* With the lock held: something that a thread may be waiting for is so. */
static inline void kt_lock_announce(struct kt_lock *lock)
{
	if (lock->awaited)
		kt_lock_wake_all(lock);
}

#endif /* KT_LOCK_H */
