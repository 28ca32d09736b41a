// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finding memory for a schedule's triggers, and giving it back. */
#include <linux/sched.h>
#include <linux/slab.h>

#include "schedule.h"

#define FREE_RUN 32

/* Whole pages come at half the cost of slab objects. */
static bool is_whole_page(struct kt_memory memory)
{
	return memory.page && memory.size == PAGE_SIZE;
}

static void *allocate_memory(struct kt_memory memory)
{
	if (is_whole_page(memory))
		return (void *)__get_free_page(KT_GFP);
	return kvzalloc(memory.size, KT_GFP);
}

/*
 * After a long run of frees, the page allocator drains its lists thousands of
 * pages at a time, with interrupts off for half a millisecond. An allocation
 * now and then ends the run, and keeps those batches small.
 */
static void free_page_gently(unsigned long page)
{
	free_page(page);
	if (!(page / PAGE_SIZE % FREE_RUN))
		free_page(__get_free_page(GFP_NOWAIT | __GFP_NOWARN));
}

void kt_memory_release(struct kt_core *core, struct kt_memory memory)
{
	if (is_whole_page(memory))
		free_page_gently((unsigned long)memory.base);
	else
		kvfree(memory.base);
	kt_uncharge(kt_schedule_of(core)->account, KT_MEMORY, memory.size);
	if (in_task())
		cond_resched();
}

/* Drops the lock while it allocates, and returns with it even if now dead. */
static int grow(struct kt_schedule *schedule, struct kt_memory memory)
{
	int error = kt_charge(schedule->account, KT_MEMORY, memory.size);

	if (error)
		return error;
	kt_unlock(schedule);
	memory.base = allocate_memory(memory);
	kt_lock_even_if_dead(schedule);

	if (!memory.base) {
		kt_uncharge(schedule->account, KT_MEMORY, memory.size);
		error = -ENOMEM;
	} else if (schedule->dead) {
		kt_memory_release(&schedule->core, memory);
	} else {
		kt_core_supply(&schedule->core, memory);
	}
	return schedule->dead ? -ENODEV : error;
}

/*
 * Find memory and quota for up to @count more triggers, and return for how
 * many, or why for none. kt_schedule_update() gives back what goes unused.
 */
int kt_memory_admit(struct kt_schedule *schedule, u32 count)
{
	struct kt_memory memory;
	int error = 0, admitted;

	lockdep_assert_held(&schedule->lock);

	for (;;) {
		count = kt_core_fits(&schedule->core, count);
		if (!count)
			return error ?: -EFBIG;
		if (!kt_core_wants(&schedule->core, count, &memory))
			break;
		if (error)
			count /= 2;
		else
			error = grow(schedule, memory);
		if (error == -ENODEV)
			return error;
	}

	admitted = kt_charge_some(schedule->account, KT_TRIGGERS, 1, count);
	if (admitted > 0)
		schedule->charged_triggers += admitted;
	return admitted;
}
