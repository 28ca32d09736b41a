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
static inline struct ktrigger_move *
kt_arming_gather(struct ktrigger_scheduler *s, struct kt_call_slot *slot,
		 uint64_t deadline)
{
	struct ktrigger_move *move = s->next_move++;

	slot->tag &= ~(uint64_t)KT_SLOT_FIRED;
	*move = (struct ktrigger_move){
		.id = slot->trigger,
		.deadline = deadline,
	};
	return move;
}

static inline void kt_arming_gather_idle(struct ktrigger_scheduler *s,
					 struct kt_call_slot *slot)
{
	kt_arming_gather(s, slot, 0)->flags = KTRIGGER_IDLE |
					      KTRIGGER_SET_PERIOD;
}

/* A disarming can always wait: at worst the old deadline wakes us for nothing. */
#define KT_DISARMED UINT64_MAX

/* May the batch wait, now that it has a move to @deadline? */
static inline bool kt_arming_may_wait(const struct ktrigger_scheduler *s,
				      uint64_t deadline)
{
	return likely(s->next_move < s->moves + KT_GATHER - 1) &&
	       likely(deadline >= s->defer_from);
}

static inline void kt_slot_arm(struct ktrigger_scheduler *s,
			       struct kt_call_slot *slot, uint64_t deadline,
			       uint64_t period)
{
	struct ktrigger_move *move = kt_arming_gather(s, slot, deadline);

	move->period = period;
	move->flags = KTRIGGER_SET_PERIOD;
	if (!kt_arming_may_wait(s, deadline))
		kt_arming_hurry(s, deadline);
}

static inline void kt_slot_disarm(struct ktrigger_scheduler *s,
				  struct kt_call_slot *slot)
{
	kt_arming_gather_idle(s, slot);
	if (!kt_arming_may_wait(s, KT_DISARMED))
		kt_arming_hurry(s, KT_DISARMED);
}

#endif /* KT_ARMING_H */
