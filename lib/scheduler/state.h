/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What a scheduler is made of.
 *
 *   slots.c     a slot per trigger, each with an idle engine trigger in stock
 *   arming.c    moves gathered into batches, and when they may wait
 *   timing.c    a schedule's times
 *   fired.c     those at which a calendar has fired
 *   plan.c      the life of a trigger that has a schedule
 *   firing.c    running its action, here or in a pool
 *   wall.c      the wall clock's engine and its steps
 *   calls.c     the calls that come by the million: add, move and cancel
 *   trigger.c   the calls that take a schedule
 *   dispatch.c  reading firings, and the three ways to drive that
 *   scope.c     groups of plans
 *
 * One lock guards everything in a scheduler, its plans and its scopes, and the
 * kt_* functions here are called with it held. A pool's lock nests inside it.
 * It is dropped around every callback, and then the slots may move in memory.
 */
#ifndef KT_SCHEDULER_STATE_H
#define KT_SCHEDULER_STATE_H

#include <ktrigger/scheduler.h>
#include <ktrigger/scope.h>
#include <pthread.h>
#include <sys/queue.h>
#include <unistd.h>

#include "lock.h"

/* How many elements go to the engine, or come from it, in one call. */
#define KT_GATHER 256

/*
 * An id is a generation above a slot's index. A slot's tag is the same
 * generation above these flags.
 */
#define KT_SLOT_INDEX ((UINT64_C(1) << 24) - 1)
#define KT_SLOT_LIVE 0x1
#define KT_SLOT_PLANNED 0x2
#define KT_SLOT_OWN 0x4
/* Its firing was read, and it has been neither moved nor cancelled since. */
#define KT_SLOT_FIRED 0x8

/* The scheduler's own slots. Zero is thus free to end a list of slots. */
enum {
	KT_SLOT_SENTINEL,
	KT_SLOT_TRIMMER,
	KT_OWN_SLOTS
};

struct kt_call_slot {
	uint64_t tag;
	/*
	 * A kept one on boottime, whose cookie is the index. Only a plan leaves
	 * a period in it, so others can use the engine's cheapest kind of move.
	 */
	uint64_t trigger;
	ktrigger_action_fn *run;
	union {
		void *data;
		struct kt_plan *plan;
		uint32_t next_free;
	};
};

/* A thread that is inside one of a scope's callbacks. */
struct kt_visit {
	pthread_t thread;

	LIST_ENTRY(kt_visit) link;
};

struct ktrigger_scope {
	struct ktrigger_scheduler *scheduler;
	struct ktrigger_scope_hooks hooks;

	LIST_HEAD(, kt_plan) plans; /* those not cancelled */
	LIST_HEAD(, kt_visit) visits;
	size_t unfinished; /* plans, cancelled ones too */
	bool started;
	bool changing; /* a start or a stop is under way */
};

enum kt_driver {
	KT_DRIVER_NONE,
	KT_DRIVER_DISPATCH,
	KT_DRIVER_RUN,
	KT_DRIVER_THREAD,
};

/* What the descriptors in the epoll set stand for. */
#define KT_READY_BOOT 0x1
#define KT_READY_WALL 0x2
#define KT_READY_STEP 0x4
#define KT_READY_NUDGE 0x8

struct ktrigger_scheduler {
	struct kt_lock lock;

	struct kt_call_slot *slots;
	uint32_t slot_count;
	uint32_t slot_capacity;
	uint32_t stock; /* free slots that have an engine trigger */
	uint32_t bare; /* free slots that have none */
	uint32_t stocked; /* slots that have one, free or not */
	size_t live; /* slots in use, plus unfinished plans */
	bool trim_armed;

	struct ktrigger_move *next_move;
	unsigned int eager_flushes; /* since the last dispatch */
	uint64_t covered_from; /* the sentinel fires in time for these */
	uint64_t defer_from; /* the same, or zero while dispatching */
	int failure; /* of a move that was deferred */

	enum kt_driver driver;
	pthread_t dispatcher;
	uint64_t running; /* the id whose callback the dispatcher is in */
	struct ktrigger_firing *next_firing;
	struct ktrigger_firing *firings_end;
	pthread_t thread;
	bool joinable;
	atomic_bool quit; /* needs no lock */

	/* Set once, when first needed. */
	struct ktrigger *wall;
	int step_fd;

	LIST_HEAD(, kt_plan) wall_plans;

	struct ktrigger_scope root; /* of plans that name no scope */

	/* These never change. */
	struct ktrigger_scheduler_config config;
	struct ktrigger *boot;
	int epoll_fd;
	int nudge_fd;
	pid_t pid;

	struct ktrigger_move moves[KT_GATHER];
	struct ktrigger_firing firings[KT_GATHER];
};

/* In a child, the threads are gone and may have left anything half changed. */
static inline bool kt_scheduler_forked(const struct ktrigger_scheduler *s)
{
	return s->pid != getpid();
}

static inline bool kt_scheduler_is_dispatcher(struct ktrigger_scheduler *s)
{
	return pthread_equal(s->dispatcher, pthread_self());
}

/* Add @fd to the epoll set, as one of KT_READY_*. */
int kt_scheduler_watch(struct ktrigger_scheduler *s, int fd,
		       unsigned int ready);

/* Make a blocking run look again at whether it should end. Needs no lock. */
void kt_scheduler_nudge(struct ktrigger_scheduler *s);

static inline void kt_scheduler_drop_live(struct ktrigger_scheduler *s)
{
	if (unlikely(!--s->live) && s->driver == KT_DRIVER_RUN)
		kt_scheduler_nudge(s);
}

/* Drop the lock to call back into a scope, and take it again. */
void kt_scope_enter(struct ktrigger_scope *scope, struct kt_visit *visit);
void kt_scope_leave(struct ktrigger_scope *scope, struct kt_visit *visit);

/* Let nothing more in, cancel its plans, and wait for them to finish. */
void kt_scope_drain(struct ktrigger_scope *scope);

#endif /* KT_SCHEDULER_STATE_H */
