// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Add, move and cancel: carrying a batch across the user boundary a chunk at a
 * time. Under the lock, copies run with page faults off. If one falls short,
 * the page is faulted in without the lock and the chunk is tried again.
 */
#include <linux/pagemap.h>
#include <linux/sched/signal.h>

#include "device.h"
#include "trace.h"

enum kt_edit {
	KT_ADD,
	KT_MOVE,
	KT_CANCEL
};

/**
 * struct kt_batch - what is left of a batch
 * @file: the caller's
 * @items: the next element
 * @ids: where its id goes, for an add
 * @errors: where its result goes, or NULL
 * @left: how many elements are left
 * @first_error: of those done so far
 * @refusal: the limit that stopped an add, and so refuses the rest at once
 */
struct kt_batch {
	struct kt_file *file;
	const char __user *items;
	u64 __user *ids;
	s32 __user *errors;
	u32 left;
	s32 first_error;
	s32 refusal;
};

static __always_inline size_t item_size(enum kt_edit edit)
{
	if (edit == KT_ADD)
		return sizeof(struct ktrigger_add);
	return edit == KT_MOVE ? sizeof(struct ktrigger_move) : sizeof(u64);
}

static u32 whole_items(u32 count, size_t size, unsigned long bytes_missing)
{
	return count - DIV_ROUND_UP(bytes_missing, size);
}

/*
 * Zero the results of up to @count elements and return of how many. That says
 * "no error" for most, and shows that the others' can be written.
 */
static __always_inline u32 clear_results(struct kt_batch *batch,
					 enum kt_edit edit, u32 count)
{
	if (batch->errors)
		count = whole_items(count, sizeof(s32),
				    clear_user(batch->errors,
					       count * sizeof(s32)));
	if (edit == KT_ADD)
		count = whole_items(count, sizeof(u64),
				    clear_user(batch->ids,
					       count * sizeof(u64)));
	return count;
}

static void deadline_to_host(struct kt_file *file, u64 *deadline, u64 period,
			     u32 flags)
{
	u64 behind;

	if (flags & KTRIGGER_RELATIVE || *deadline > KT_TIME_MAX)
		return;
	if (!period || (s64)*deadline >= file->offset) {
		*deadline = kt_shift_time(*deadline, -file->offset);
		return;
	}
	/* Before the host's zero: keep the phase, if it is then still due. */
	div64_u64_rem(file->offset - *deadline, period, &behind);
	*deadline = behind ? period - behind : 0;
	if (*deadline > kt_now(file->schedule))
		*deadline = 0;
}

static __always_inline u32 fetch_items(struct kt_batch *batch,
				       enum kt_edit edit, u32 count)
{
	union kt_scratch *scratch = &batch->file->schedule->scratch;
	s64 offset = batch->file->offset;
	unsigned long missing;

	/* A constant size spares a lone element hardened usercopy's checks. */
	pagefault_disable();
	missing = count == 1 ? copy_from_user(scratch, batch->items,
					      item_size(edit)) :
			       copy_from_user(scratch, batch->items,
					      count * item_size(edit));
	pagefault_enable();
	count = whole_items(count, item_size(edit), missing);

	for (u32 i = 0; unlikely(offset) && i < count; i++) {
		if (edit == KT_ADD)
			deadline_to_host(batch->file,
					 &scratch->adds[i].deadline,
					 scratch->adds[i].period,
					 scratch->adds[i].flags);
		else if (edit == KT_MOVE)
			deadline_to_host(batch->file,
					 &scratch->moves[i].deadline,
					 scratch->moves[i].period,
					 scratch->moves[i].flags);
	}
	return count;
}

static u32 cancel_ids(struct kt_schedule *schedule, const u64 *ids, u32 count,
		      s32 *errors)
{
	if (kt_is_signalling(schedule))
		return kt_signal_cancel(schedule, ids, count, errors);
	return kt_core_cancel(&schedule->core, ids, count, errors);
}

/* Carry out the elements in the scratch space, and return how many failed. */
static __always_inline u32 apply(struct kt_schedule *schedule,
				 enum kt_edit edit, u64 now, u32 count,
				 s32 *errors)
{
	union kt_scratch *scratch = &schedule->scratch;

	if (edit == KT_CANCEL)
		return cancel_ids(schedule, scratch->cancels, count, errors);
	if (kt_is_signalling(schedule))
		return edit == KT_ADD ?
			       kt_signal_add(schedule, now, count, errors) :
			       kt_signal_move(schedule, now, count, errors);
	if (edit == KT_ADD)
		return kt_core_add(&schedule->core, now, scratch->adds, count,
				   scratch->ids, errors);
	return kt_core_move(&schedule->core, now, scratch->moves, count,
			    errors);
}

/* Tell the caller the new ids or, failing that, take the triggers back. */
static bool hand_over_ids(struct kt_batch *batch, u32 count)
{
	struct kt_schedule *schedule = batch->file->schedule;
	union kt_scratch *scratch = &schedule->scratch;
	unsigned long missing;

	pagefault_disable();
	missing = count == 1 ? put_user(scratch->ids[0], batch->ids) :
			       copy_to_user(batch->ids, scratch->ids,
					    count * sizeof(u64));
	pagefault_enable();
	if (missing) {
		cancel_ids(schedule, scratch->ids, count, schedule->errors);
		memset(schedule->errors, 0, sizeof(schedule->errors));
		return false;
	}

	for (u32 i = 0; trace_ktrigger_add_enabled() && i < count; i++)
		if (scratch->ids[i])
			trace_ktrigger_add(schedule->serial, scratch->ids[i],
					   &scratch->adds[i]);
	return true;
}

/* Not inlined, or every chunk would pay for zeroing this stack frame. */
static noinline int unlock_and_report(struct kt_batch *batch, int count)
{
	struct kt_schedule *schedule = batch->file->schedule;
	s16 errors[ARRAY_SIZE(schedule->errors)];

	for (int i = 0; i < count; i++)
		errors[i] = schedule->errors[i];
	memset32(schedule->errors, 0, count);
	kt_unlock(schedule);

	for (int i = 0; i < count; i++) {
		if (!errors[i])
			continue;
		batch->first_error = batch->first_error ?: errors[i];
		/* It was writable just now; who unmaps it goes without. */
		if (batch->errors && put_user(errors[i], &batch->errors[i]))
			batch->errors = NULL;
	}
	return count;
}

/* Returns how many elements it took, which is none if it should run again. */
static __always_inline int edit_chunk(struct kt_batch *batch, enum kt_edit edit,
				      u32 most)
{
	struct kt_schedule *schedule = batch->file->schedule;
	int count = clear_results(batch, edit, min(batch->left, most));
	u32 failed;
	u64 now;

	if (!count)
		return -EFAULT;
	if (kt_lock(schedule))
		return -ENODEV;

	if (edit == KT_ADD) {
		int admitted = batch->refusal ?:
						kt_memory_admit(schedule, count);

		if (unlikely(admitted == -ENODEV)) {
			kt_unlock(schedule);
			return admitted;
		}
		if (unlikely(admitted < 0)) {
			batch->refusal = admitted;
			memset32(schedule->errors, admitted, count);
			return unlock_and_report(batch, count);
		}
		count = admitted;
	}

	count = fetch_items(batch, edit, count);
	now = kt_now(schedule);
	failed = apply(schedule, edit, now, count, schedule->errors);
	if (edit == KT_ADD && !hand_over_ids(batch, count))
		count = 0;
	kt_schedule_update(schedule, now, count);
	if (unlikely(failed && count))
		return unlock_and_report(batch, count);
	kt_unlock(schedule);

	if (unlikely(!count) &&
	    fault_in_readable(batch->items, item_size(edit)))
		return -EFAULT;
	return count;
}

static __always_inline long edit_batch(struct kt_file *file, enum kt_edit edit,
				       struct kt_argument argument)
{
	struct ktrigger_batch __user *header = argument.pointer;
	u32 chunk = edit == KT_CANCEL ? KT_CANCEL_CHUNK : KT_CHUNK;
	struct ktrigger_batch request;
	struct kt_batch batch;
	int taken = kt_copy_in(&request, sizeof(request), argument);

	if (taken)
		return taken;
	if (request.count > KTRIGGER_MAX_BATCH ||
	    (edit != KT_ADD && request.ids))
		return -EINVAL;
	/* A near alarm keeps the machine up, so each arming needs the right. */
	if (edit != KT_CANCEL && kt_is_waking(file->schedule) &&
	    !capable(CAP_WAKE_ALARM))
		return -EPERM;
	if (put_user(0, &header->error))
		return -EFAULT;

	batch = (struct kt_batch){
		.file = file,
		.items = u64_to_user_ptr(request.items),
		.ids = u64_to_user_ptr(request.ids),
		.errors = u64_to_user_ptr(request.errors),
		.left = request.count,
	};
	for (u32 most = chunk; batch.left;) {
		taken = edit_chunk(&batch, edit, most);
		if (taken < 0)
			break;
		batch.left -= taken;
		if (!batch.left)
			break;
		batch.items += taken * item_size(edit);
		batch.ids += taken;
		if (batch.errors)
			batch.errors += taken;
		/* A page fault alone must not make a call fail with EINTR. */
		if (taken ? signal_pending(current) :
			    fatal_signal_pending(current)) {
			taken = -ERESTARTSYS;
			break;
		}
		/* A longer copy may give up well short of a bad page. */
		most = taken ? chunk : 1;
		cond_resched();
	}

	if (unlikely(kt_is_waking(file->schedule)))
		kt_suspend_follow(file->schedule);

	/* Progress outranks a fault here, or the caller would repeat it. */
	if (batch.first_error)
		put_user(batch.first_error, &header->error);
	if (batch.left < request.count)
		return request.count - batch.left;
	return taken;
}

long kt_ioctl_add(struct kt_file *file, struct kt_argument argument)
{
	return edit_batch(file, KT_ADD, argument);
}

long kt_ioctl_move(struct kt_file *file, struct kt_argument argument)
{
	return edit_batch(file, KT_MOVE, argument);
}

long kt_ioctl_cancel(struct kt_file *file, struct kt_argument argument)
{
	return edit_batch(file, KT_CANCEL, argument);
}
