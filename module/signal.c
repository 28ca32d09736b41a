// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Signalling schedules. A trigger's cookie in the core is its eventfd, of which
 * it holds a reference, and its period is charged to the owner's rate.
 */
#include "schedule.h"
#include "trace.h"

/* A trigger can be all that keeps an eventfd alive, which no cgroup pays for. */
#define EVENTFD_BYTES 64

/* A signal walks as many pollers as its user cares to add, so time a step. */
#define STEP_NS (50 * NSEC_PER_USEC)
#define STEP_SIGNALS 16

static struct eventfd_ctx *eventfd_of(u64 cookie)
{
	return (struct eventfd_ctx *)(uintptr_t)cookie;
}

static s64 rate_of(u64 period)
{
	return period ? div64_u64((u64)NSEC_PER_SEC * KT_RATE_UNIT, period) : 0;
}

static int charge(struct kt_account *account, u64 period)
{
	int error = kt_charge(account, KT_MEMORY, EVENTFD_BYTES);

	if (error)
		return error;
	error = kt_charge(account, KT_RATE, rate_of(period));
	if (error)
		kt_uncharge(account, KT_MEMORY, EVENTFD_BYTES);
	return error;
}

static void uncharge(struct kt_account *account, u64 period)
{
	kt_uncharge(account, KT_RATE, rate_of(period));
	kt_uncharge(account, KT_MEMORY, EVENTFD_BYTES);
}

static void drop(struct kt_schedule *schedule, const struct ktrigger_info *info)
{
	uncharge(schedule->account, info->period);
	eventfd_ctx_put(eventfd_of(info->cookie));
}

static s32 add_one(struct kt_schedule *schedule, u64 now,
		   struct ktrigger_add *add, u64 *id)
{
	struct eventfd_ctx *eventfd;
	s32 error;

	*id = 0;
	if (add->cookie > INT_MAX)
		return -EBADF;
	eventfd = eventfd_ctx_fdget(add->cookie);
	if (IS_ERR(eventfd))
		return PTR_ERR(eventfd);

	add->cookie = (uintptr_t)eventfd;
	error = charge(schedule->account, add->period);
	if (!error && kt_core_add(&schedule->core, now, add, 1, id, &error))
		uncharge(schedule->account, add->period);
	if (error)
		eventfd_ctx_put(eventfd);
	/* Whatever sees the element next must not see a kernel address. */
	add->cookie = 0;
	return error;
}

u32 kt_signal_add(struct kt_schedule *schedule, u64 now, u32 count, s32 *errors)
{
	union kt_scratch *scratch = &schedule->scratch;
	u32 failed = 0;

	for (u32 i = 0; i < count; i++) {
		errors[i] = add_one(schedule, now, &scratch->adds[i],
				    &scratch->ids[i]);
		failed += !!errors[i];
	}
	return failed;
}

static s32 move_one(struct kt_schedule *schedule, u64 now,
		    const struct ktrigger_move *move)
{
	struct ktrigger_info old;
	s64 more = 0, less = 0;
	s32 error;

	if (move->flags & KTRIGGER_SET_PERIOD &&
	    !kt_core_get(&schedule->core, move->id, &old)) {
		more = kt_minus(rate_of(move->period), rate_of(old.period));
		less = kt_minus(rate_of(old.period), rate_of(move->period));
	}
	error = kt_charge(schedule->account, KT_RATE, more);
	if (error)
		return error;
	kt_core_move(&schedule->core, now, move, 1, &error);
	kt_uncharge(schedule->account, KT_RATE, error ? more : less);
	return error;
}

u32 kt_signal_move(struct kt_schedule *schedule, u64 now, u32 count,
		   s32 *errors)
{
	u32 failed = 0;

	for (u32 i = 0; i < count; i++) {
		errors[i] = move_one(schedule, now,
				     &schedule->scratch.moves[i]);
		failed += !!errors[i];
	}
	return failed;
}

u32 kt_signal_cancel(struct kt_schedule *schedule, const u64 *ids, u32 count,
		     s32 *errors)
{
	u32 failed = 0;

	for (u32 i = 0; i < count; i++) {
		struct ktrigger_info info;

		if (!kt_core_get(&schedule->core, ids[i], &info))
			drop(schedule, &info);
		failed += kt_core_cancel(&schedule->core, &ids[i], 1,
					 &errors[i]);
	}
	return failed;
}

/* Signal a step's worth of what is due, and return how many that was. */
u32 kt_signal_due(struct kt_schedule *schedule, u64 now)
{
	struct ktrigger_firing *firings = schedule->scratch.firings;
	u32 taken = kt_core_take(&schedule->core, now, firings,
				 schedule->paused ? 0 : STEP_SIGNALS);
	u64 end = taken > 1 ? ktime_get_ns() + STEP_NS : 0;
	u32 done = 0;

	kt_assert_locked(schedule);

	while (done < taken && (!done || ktime_get_ns() < end)) {
		struct ktrigger_firing *firing = &firings[done++];
		struct ktrigger_info info;

		eventfd_signal(eventfd_of(firing->cookie));
		trace_ktrigger_fire(schedule->serial, firing, 0, now);
		if (firing->flags & KTRIGGER_FIRING_LAST) {
			kt_core_get(&schedule->core, firing->id, &info);
			if (info.flags & KTRIGGER_KEEP)
				kt_uncharge(schedule->account, KT_RATE,
					    rate_of(info.period));
			else
				drop(schedule, &info);
		}
	}
	kt_core_settle(&schedule->core, now, firings, taken, done);
	return done;
}

void kt_signal_drop_all(struct kt_schedule *schedule)
{
	struct ktrigger_info *infos = schedule->scratch.infos;

	for (u32 cursor = 0; cursor != KT_WALK_END; cond_resched()) {
		u32 count = kt_core_list(&schedule->core, &cursor, infos,
					 KT_CHUNK);

		for (u32 i = 0; i < count; i++)
			drop(schedule, &infos[i]);
	}
}
