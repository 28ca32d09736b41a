// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The stock of slots. Adding to the engine can fail and arming cannot, so idle
 * triggers are added ahead, in batches, and a caller's add only arms one.
 */
#include <errno.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "arming.h"
#include "slots.h"

#define FIRST_STOCK 16
#define FIRST_CAPACITY (4096 / sizeof(struct kt_call_slot))

/* A surplus this large, and larger than what is in use, is worth a wake-up. */
#define SURPLUS (4 * KT_GATHER)
#define TRIM_DELAY (10 * KTRIGGER_SECOND)

/* So that trimming holds up a firing no longer than a batch of firings does. */
#define TRIM_STEP KT_GATHER

/* New slots are zeros. */
static int make_room(struct ktrigger_scheduler *s, unsigned int count)
{
	size_t size = s->slot_capacity * sizeof(*s->slots);
	struct kt_call_slot *slots;

	if (s->slot_count + count <= s->slot_capacity)
		return 0;
	slots = mremap(s->slots, size, 2 * size, MREMAP_MAYMOVE);
	if (slots == MAP_FAILED)
		return -ENOMEM;
	s->slots = slots;
	s->slot_capacity *= 2;
	return 0;
}

static void push_bare(struct ktrigger_scheduler *s, uint32_t index)
{
	s->slots[index].next_free = s->bare;
	s->bare = index;
}

/* Choose up to @count slots that lack a trigger, and return how many. */
static int choose_slots(struct ktrigger_scheduler *s, struct ktrigger_add *adds,
			unsigned int count)
{
	const struct ktrigger_add idle = {
		.flags = KTRIGGER_IDLE | KTRIGGER_KEEP,
	};
	uint32_t first = s->slot_count;
	unsigned int i;
	int ret;

	for (i = 0; i < count && s->bare; i++) {
		adds[i] = idle;
		adds[i].cookie = s->bare;
		s->bare = s->slots[s->bare].next_free;
	}
	if (i)
		return i;

	count = MIN(count, KT_SLOT_INDEX + 1 - first);
	ret = count ? make_room(s, count) : -EFBIG;
	if (ret)
		return ret;
	for (i = 0; i < count; i++) {
		adds[i] = idle;
		adds[i].cookie = first + i;
	}
	s->slot_count += count;
	return count;
}

int kt_slots_init(struct ktrigger_scheduler *s)
{
	struct ktrigger_add adds[KT_OWN_SLOTS];
	uint64_t ids[KT_OWN_SLOTS];
	struct kt_call_slot *slots;
	int i, ret;

	slots = mmap(NULL, FIRST_CAPACITY * sizeof(*slots),
		     PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		     0);
	if (slots == MAP_FAILED)
		return -ENOMEM;
	/* Slots are visited at random. This tells only once they fill 2 MiB. */
	madvise(slots, FIRST_CAPACITY * sizeof(*slots), MADV_HUGEPAGE);
	s->slots = slots;
	s->slot_capacity = FIRST_CAPACITY;

	choose_slots(s, adds, KT_OWN_SLOTS);
	ret = ktrigger_add(s->boot, adds, KT_OWN_SLOTS, ids, NULL);
	for (i = 0; i < KT_OWN_SLOTS; i++) {
		s->slots[i].tag = KT_SLOT_OWN;
		s->slots[i].trigger = ids[i];
	}
	return ret;
}

void kt_slots_destroy(struct ktrigger_scheduler *s)
{
	if (s->slots)
		munmap(s->slots, s->slot_capacity * sizeof(*s->slots));
}

int kt_slots_restock(struct ktrigger_scheduler *s)
{
	struct ktrigger_add adds[KT_GATHER];
	uint64_t ids[KT_GATHER];
	struct kt_call_slot *slots;
	uint32_t stock = 0, added;
	long count;
	int ret;

	/* A small program should not hold much of its owner's limit. */
	count = choose_slots(s, adds,
			     MIN(MAX(s->stocked, FIRST_STOCK), KT_GATHER));
	if (count < 0)
		return count;

	ret = ktrigger_add(s->boot, adds, count, ids, NULL);
	slots = s->slots;
	added = count;
	while (count--) {
		uint32_t index = adds[count].cookie;

		if (unlikely(!ids[count])) {
			push_bare(s, index);
			added--;
			continue;
		}
		slots[index].trigger = ids[count];
		slots[index].next_free = stock;
		stock = index;
	}
	s->stock = stock;
	s->stocked += added;
	return added ? 0 : ret;
}

static bool has_surplus(const struct ktrigger_scheduler *s)
{
	return s->stocked > 2 * s->live + SURPLUS;
}

static void arm_trimmer(struct ktrigger_scheduler *s, uint64_t deadline)
{
	s->trim_armed = true;
	kt_arming_gather(s, &s->slots[KT_SLOT_TRIMMER], deadline);
}

void kt_slots_check_surplus(struct ktrigger_scheduler *s)
{
	if (!s->trim_armed && has_surplus(s))
		arm_trimmer(s, ktrigger_boottime() + TRIM_DELAY);
}

void kt_slots_trim(struct ktrigger_scheduler *s)
{
	uint64_t ids[TRIM_STEP];
	unsigned int i;

	/* A gathered move must not outlive its trigger. */
	kt_arming_flush(s);
	s->trim_armed = false;
	if (!has_surplus(s))
		return;

	for (i = 0; i < TRIM_STEP; i++) {
		uint32_t index = s->stock;

		ids[i] = s->slots[index].trigger;
		s->stock = s->slots[index].next_free;
		push_bare(s, index);
	}
	s->stocked -= TRIM_STEP;
	kt_arming_note(s, ktrigger_cancel(s->boot, ids, TRIM_STEP, NULL));
	arm_trimmer(s, ktrigger_boottime());
}
