// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Turning due triggers into firings, and settling them once delivered. */
#include "trie.h"

/* The sorting that one take may do: a few passes over a chunk. */
#define TAKE_BUDGET (8 * KT_CHUNK)

/* A read may always gather this many firings, and each costs about this long. */
#define READ_FLOOR 64
#define NS_PER_FIRING 128

/* Count the periods missed, by division, and say whether any will follow. */
static void describe_period(const struct kt_trigger *trigger, u64 now,
			    struct ktrigger_firing *firing)
{
	u64 late = now - firing->due, period = trigger->period;
	u64 missed = late < period ? 0 : div64_u64(late, period);

	if (trigger->count && missed >= trigger->count - 1)
		missed = trigger->count - 1;
	else if (firing->due + (missed + 1) * period <= KT_TIME_MAX)
		firing->flags = 0;
	firing->missed = missed;
}

/* Take from the start of a sorted list, and return the next firing to fill. */
static struct ktrigger_firing *take_run(struct kt_link *head,
					struct kt_link *taken, u64 now,
					struct ktrigger_firing *firing,
					const struct ktrigger_firing *end)
{
	struct kt_link *link = head->next;

	while (link != head && link->time <= now) {
		const struct kt_trigger *trigger = kt_trigger_of(link);

		firing->id = trigger->id;
		firing->cookie = trigger->cookie;
		firing->due = link->time;
		firing->missed = 0;
		firing->flags = KTRIGGER_FIRING_LAST;
		firing->reserved = 0;
		if (unlikely(trigger->period))
			describe_period(trigger, now, firing);
		link = link->next;
		if (++firing == end)
			break;
	}
	if (link != head->next) {
		head->next->prev = taken->prev;
		taken->prev->next = head->next;
		link->prev->next = taken;
		taken->prev = link->prev;
		head->next = link;
		link->prev = head;
	}
	return firing;
}

u32 kt_core_take(struct kt_core *core, u64 now, struct ktrigger_firing *firings,
		 u32 capacity)
{
	struct ktrigger_firing *firing = firings, *end = firings + capacity;
	int budget = TAKE_BUDGET;

	core->last_take = now;
	while (firing < end) {
		struct kt_bucket *front = kt_front(core, now, &budget);

		if (!front || front->state != KT_SORTED)
			break;
		firing = take_run(&front->head, &core->taken, now, firing, end);
		if (!kt_link_alone(&front->head) || budget <= 0)
			break;
	}
	return firing - firings;
}

/* It was ahead of its equals, so it goes back to the start of its bucket. */
static void put_back(struct kt_core *core, struct kt_link *link)
{
	struct kt_node *last = &core->root;
	struct kt_bucket *bucket;

	kt_unlink(link);
	bucket = kt_arm(core, &last, kt_trigger_of(link), link->time);
	kt_unlink(link);
	kt_link_between(link, &bucket->head, bucket->head.next);
}

static unsigned long lateness_bin(u64 now, const struct kt_link *link)
{
	return kt_highest_bit((now - link->time) | 1);
}

static void count_lateness(struct kt_core *core, u64 now, u32 count)
{
	unsigned long last = lateness_bin(now, core->taken.prev);
	const struct kt_link *link = core->taken.next;

	/* They are in order, so once one is in the last's bin, the rest are. */
	for (; lateness_bin(now, link) != last; link = link->next, count--)
		core->lateness[lateness_bin(now, link)]++;
	core->lateness[last] += count;
}

/* Settle a trigger that is periodic or kept. Returns whether it lives on. */
static bool settle_lasting(struct kt_core *core, struct kt_node **last,
			   struct kt_trigger *trigger,
			   const struct ktrigger_firing *firing)
{
	u64 periods = firing->missed + 1;

	core->missed += firing->missed;
	if (firing->flags & KTRIGGER_FIRING_LAST) {
		trigger->period = 0;
		kt_link_init(&trigger->link);
		return trigger->keep;
	}
	if (trigger->count)
		trigger->count -= periods;
	kt_arm(core, last, trigger,
	       trigger->link.time + periods * trigger->period);
	return true;
}

void kt_core_settle(struct kt_core *core, u64 now,
		    const struct ktrigger_firing *firings, u32 taken,
		    u32 delivered)
{
	const struct ktrigger_firing *firing, *end = firings + delivered;
	struct kt_store *store = &core->store;
	struct kt_node *last = &core->root;
	struct kt_link *link;
	u32 ended = delivered;

	for (; taken > delivered; taken--)
		put_back(core, core->taken.prev);
	if (!delivered)
		return;

	core->fired += delivered;
	count_lateness(core, now, delivered);
	link = core->taken.next;
	for (firing = firings; firing < end; firing++) {
		struct kt_trigger *trigger = kt_trigger_of(link);

		link = link->next;
		if (unlikely(trigger->period || trigger->keep) &&
		    settle_lasting(core, &last, trigger, firing))
			ended--;
		else
			kt_store_free(store, trigger);
	}
	kt_link_init(&core->taken);
	store->live -= ended;
	kt_core_trim(core);
}

/* Gathering may at most double the lateness that the first firing has now. */
u64 kt_core_read_limit(struct kt_core *core, u64 now)
{
	int budget = 0;
	struct kt_bucket *front = kt_front(core, now, &budget);
	u64 late = front ? kt_minus(now, kt_bucket_time(front)) : 0;

	return kt_max(READ_FLOOR, late / NS_PER_FIRING);
}
