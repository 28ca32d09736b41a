/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The scheduler's lock, with one condition for all who wait under it.
 *
 * A pthread mutex costs some 45 instructions a pair, and a trigger's life takes
 * three pairs: half of all that the scheduler may add to the engine's cost.
 * Like that mutex it uses no atomic instruction until there is a second thread,
 * which lets the cache misses of successive calls overlap.
 */
#ifndef KT_LOCK_H
#define KT_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/single_threaded.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define noinline __attribute__((noinline))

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

static inline unsigned int
kt_lock_swap(struct kt_lock *lock, enum kt_lock_state state, memory_order order)
{
	if (!likely(__libc_single_threaded))
		return atomic_exchange_explicit(&lock->state, state, order);
	atomic_store_explicit(&lock->state, state, memory_order_relaxed);
	return state == KT_LOCKED ? KT_UNLOCKED : KT_LOCKED;
}

/* Take the lock if it is free. If not, kt_lock_contended() must follow. */
static inline bool kt_lock_begin(struct kt_lock *lock)
{
	return kt_lock_swap(lock, KT_LOCKED, memory_order_acquire) ==
	       KT_UNLOCKED;
}

static inline void kt_lock(struct kt_lock *lock)
{
	if (unlikely(!kt_lock_begin(lock)))
		kt_lock_contended(lock);
}

static inline void kt_unlock(struct kt_lock *lock)
{
	if (unlikely(kt_lock_swap(lock, KT_UNLOCKED, memory_order_release) ==
		     KT_CONTENDED))
		kt_lock_hand_over(lock);
}

/* With the lock held: something that a thread may be waiting for is so. */
static inline void kt_lock_announce(struct kt_lock *lock)
{
	if (unlikely(lock->awaited))
		kt_lock_wake_all(lock);
}

#endif /* KT_LOCK_H */
