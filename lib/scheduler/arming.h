/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Arming and disarming slots on boottime. None of this can fail. */
#ifndef KT_ARMING_H
#define KT_ARMING_H

#include "state.h"

/* Send the gathered moves to the engine. */
void kt_arming_flush(struct ktrigger_scheduler *s);

/* Flush a batch that is full, or that must not wait because of @deadline. */
void kt_arming_hurry(struct ktrigger_scheduler *s, uint64_t deadline);

/* Bracket a dispatch, during which every move may wait. */
void kt_arming_begin_dispatch(struct ktrigger_scheduler *s);
void kt_arming_end_dispatch(struct ktrigger_scheduler *s);

/* Keep for the next dispatch a failure that the engine promises not to have. */
static inline void kt_arming_note(struct ktrigger_scheduler *s, int ret)
{
	if (ret)
		s->failure = ret;
}

/* Between calls, the batch has room for this move and for the sentinel's. */
static inline void kt_arming_gather(struct ktrigger_scheduler *s,
				    struct kt_call_slot *slot,
				    uint64_t deadline, uint64_t period,
				    uint32_t flags)
{
	s->moves[s->move_count++] = (struct ktrigger_move){
		.id = slot->trigger,
		.deadline = deadline,
		.period = period,
		.flags = flags,
	};
	slot->tag &= ~(uint64_t)KT_SLOT_FIRED;
}

static inline bool kt_arming_full(const struct ktrigger_scheduler *s)
{
	return s->move_count >= KT_GATHER - 1;
}

static inline void kt_slot_arm(struct ktrigger_scheduler *s,
			       struct kt_call_slot *slot, uint64_t deadline,
			       uint64_t period)
{
	kt_arming_gather(s, slot, deadline, period, KTRIGGER_SET_PERIOD);
	if (kt_arming_full(s) || deadline < s->defer_from)
		kt_arming_hurry(s, deadline);
}

/* This can always wait: at worst the old deadline wakes us for nothing. */
static inline void kt_slot_disarm(struct ktrigger_scheduler *s,
				  struct kt_call_slot *slot)
{
	kt_arming_gather(s, slot, 0, 0, KTRIGGER_IDLE);
	if (kt_arming_full(s))
		kt_arming_hurry(s, UINT64_MAX);
}

#endif /* KT_ARMING_H */
