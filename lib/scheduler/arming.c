// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * When a gathered move may wait.
 *
 * A system call costs as much as fifteen moves in a batch, yet no call may need
 * a later flush to be correct. Every read is preceded by a flush, so a move may
 * wait if a dispatch is running, or is certain to come before its deadline. The
 * sentinel makes it certain: it is armed halfway to the earliest deadline that
 * has waited, so even falling deadlines move it only some thirty times.
 *
 * Moves stay in the order of the calls, and so equal deadlines keep theirs.
 */
#include "arming.h"
#include "slots.h"

/* Time enough to wake, and to flush a batch. */
#define HEADROOM (KTRIGGER_MILLISECOND / 10)

/* A program that makes few calls is better off without the extra wake-up. */
#define EAGER_FLUSHES 8

void kt_arming_flush(struct ktrigger_scheduler *s)
{
	size_t count = s->next_move - s->moves;

	if (count)
		kt_arming_note(s,
			       ktrigger_move(s->boot, s->moves, count, NULL));
	s->next_move = s->moves;
}

static void post_sentinel(struct ktrigger_scheduler *s, uint64_t deadline)
{
	uint64_t now = ktrigger_boottime();
	uint64_t wake = 0;

	s->covered_from = 0;
	if (deadline > now + 2 * HEADROOM) {
		wake = now + (deadline - now) / 2;
		s->covered_from = wake + HEADROOM;
	}
	s->defer_from = s->covered_from;
	kt_arming_gather(s, &s->slots[KT_SLOT_SENTINEL], wake);
}

static void flush_and_tidy(struct ktrigger_scheduler *s)
{
	kt_arming_flush(s);
	kt_slots_check_surplus(s);
	kt_arming_flush(s);
}

void kt_arming_hurry(struct ktrigger_scheduler *s, uint64_t deadline)
{
	if (deadline < s->defer_from && ++s->eager_flushes > EAGER_FLUSHES)
		post_sentinel(s, deadline);
	flush_and_tidy(s);
}

void kt_arming_begin_dispatch(struct ktrigger_scheduler *s)
{
	s->defer_from = 0;
}

void kt_arming_end_dispatch(struct ktrigger_scheduler *s)
{
	s->defer_from = s->covered_from;
	s->eager_flushes = 0;
	/* The engine knows nothing of firings that a quit left unhandled. */
	if (s->next_firing != s->firings_end)
		post_sentinel(s, 0);
	flush_and_tidy(s);
}
