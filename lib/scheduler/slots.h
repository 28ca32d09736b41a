/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Taking, finding and freeing slots. */
#ifndef KT_SLOTS_H
#define KT_SLOTS_H

#include "state.h"

/* Make the array and the scheduler's own slots, and free them. */
int kt_slots_init(struct ktrigger_scheduler *s);
void kt_slots_destroy(struct ktrigger_scheduler *s);

/* Add idle triggers to an empty stock. */
int kt_slots_restock(struct ktrigger_scheduler *s);

static inline int kt_slots_ensure_stock(struct ktrigger_scheduler *s)
{
	return s->stock ? 0 : kt_slots_restock(s);
}

/* Give the engine back what a peak left in stock. */
void kt_slots_trim(struct ktrigger_scheduler *s);

/* See to it that a surplus is trimmed in a while. The batch must be empty. */
void kt_slots_check_surplus(struct ktrigger_scheduler *s);

static inline struct kt_call_slot *kt_slot_of(struct ktrigger_scheduler *s,
					      uint64_t id)
{
	return &s->slots[id & KT_SLOT_INDEX];
}

/* The slot of a caller's id, or NULL if it is stale or was never an id. */
static inline struct kt_call_slot *kt_slot_find(struct ktrigger_scheduler *s,
						uint64_t id)
{
	struct kt_call_slot *slot;

	if ((id & KT_SLOT_INDEX) >= s->slot_count)
		return NULL;
	slot = kt_slot_of(s, id);
	if ((slot->tag ^ id) > KT_SLOT_INDEX || !(slot->tag & KT_SLOT_LIVE))
		return NULL;
	return slot;
}

/* Take a slot from a stock that is not empty. */
static inline struct kt_call_slot *kt_slot_take(struct ktrigger_scheduler *s,
						uint64_t *id)
{
	struct kt_call_slot *slot = &s->slots[s->stock];

	*id = slot->tag | s->stock;
	slot->tag |= KT_SLOT_LIVE;
	s->stock = slot->next_free;
	s->live++;
	return slot;
}

/* Its engine trigger is idle, or will be before the next read. */
static inline void kt_slot_free(struct ktrigger_scheduler *s, uint64_t id)
{
	struct kt_call_slot *slot = kt_slot_of(s, id);

	slot->tag = (id | KT_SLOT_INDEX) + 1;
	if (likely(slot->tag)) {
		slot->next_free = s->stock;
		s->stock = id & KT_SLOT_INDEX;
	} else {
		/* Out of generations, which a busy slot can be within a day. */
		s->stocked--;
	}
	kt_scheduler_drop_live(s);
}

#endif /* KT_SLOTS_H */
