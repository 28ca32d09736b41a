// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Signalling schedules. A trigger's cookie in the core is its eventfd, of which
 * it holds a reference, and its period is charged to the owner's rate.
 */
#include "schedule.h"
#include "trace.h"

static struct eventfd_ctx *eventfd_of(u64 cookie)
{
	return (struct eventfd_ctx *)(uintptr_t)cookie;
}

static s64 rate_of(u64 period)
{
	return period ? div64_u64((u64)NSEC_PER_SEC * KT_RATE_UNIT, period) : 0;
}

static void drop(struct kt_schedule *schedule, const struct ktrigger_info *info)
{
	kt_uncharge(schedule->account, KT_RATE, rate_of(info->period));
	eventfd_ctx_put(eventfd_of(info->cookie));
}

static s32 add_one(struct kt_schedule *schedule, u64 now,
		   struct ktrigger_add *add, u64 *id)
{
	s64 rate = rate_of(add->period);
	struct eventfd_ctx *eventfd;
	s32 error;

	*id = 0;
	if (add->cookie > INT_MAX)
		return -EBADF;
	eventfd = eventfd_ctx_fdget(add->cookie);
	if (IS_ERR(eventfd))
		return PTR_ERR(eventfd);

	add->cookie = (uintptr_t)eventfd;
	error = kt_charge(schedule->account, KT_RATE, rate);
	if (!error && kt_core_add(&schedule->core, now, add, 1, id, &error))
		kt_uncharge(schedule->account, KT_RATE, rate);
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

/* Signal one chunk of what is due, and return how many that was. */
u32 kt_signal_due(struct kt_schedule *schedule, u64 now)
{
	struct ktrigger_firing *firings = schedule->scratch.firings;
	u32 count = kt_core_take(&schedule->core, now, firings, KT_CHUNK);

	lockdep_assert_held(&schedule->lock);

	for (u32 i = 0; i < count; i++) {
		struct ktrigger_firing *firing = &firings[i];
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
		/* A signal walks as many pollers as its user cares to add. */
		cond_resched();
	}
	kt_core_settle(&schedule->core, now, firings, count, count);
	return count;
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
