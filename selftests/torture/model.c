// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The model. It knows no clock, so a relative deadline must be a bad one. */
#include "model.h"

struct model_trigger *model_find(struct model *model, __u64 id)
{
	for (__u32 i = 0; i < model->live; i++)
		if (model->triggers[i].info.id == id)
			return &model->triggers[i];
	return NULL;
}

static int check(__u64 deadline, __u64 period, __u32 count, __u32 flags)
{
	if (period > END_OF_TIME || (count && !period))
		return -EINVAL;
	if (flags & KTRIGGER_IDLE)
		return 0;
	if (deadline > END_OF_TIME)
		return -EINVAL;
	return flags & KTRIGGER_RELATIVE ? -ERANGE : 0;
}

static void arm(struct model *model, struct model_trigger *trigger,
		__u64 deadline, __u32 flags)
{
	trigger->info.flags &= KTRIGGER_KEEP;
	trigger->info.flags |= flags & KTRIGGER_IDLE;
	trigger->info.due = flags & KTRIGGER_IDLE ? 0 : deadline;
	trigger->armed = model->armings++;
}

int model_add(struct model *model, const struct ktrigger_add *add, __u64 id)
{
	int error = check(add->deadline, add->period, add->count, add->flags);
	struct model_trigger *trigger = &model->triggers[model->live];

	if (add->flags & ~(KTRIGGER_RELATIVE | KTRIGGER_IDLE | KTRIGGER_KEEP))
		error = -EINVAL;
	REQUIRE(error ? !id : id && !model_find(model, id));
	if (error)
		return error;

	model->live++;
	trigger->info = (struct ktrigger_info){ .id = id,
						.cookie = add->cookie,
						.period = add->period,
						.count = add->count,
						.flags = add->flags };
	if (model->config.flags & KTRIGGER_SCHEDULE_SIGNAL)
		trigger->info.cookie = 0;
	arm(model, trigger, add->deadline, add->flags);
	return 0;
}

int model_move(struct model *model, const struct ktrigger_move *move)
{
	struct model_trigger *trigger = model_find(model, move->id);
	bool set_period = move->flags & KTRIGGER_SET_PERIOD;
	int error;

	if (move->flags & ~(KTRIGGER_RELATIVE | KTRIGGER_IDLE |
			    KTRIGGER_SET_PERIOD) ||
	    (move->period && !set_period))
		return -EINVAL;
	error = check(move->deadline, move->period, move->count, move->flags);
	if (error || !trigger)
		return error ?: -ENOENT;

	if (set_period) {
		trigger->info.period = move->period;
		trigger->info.count = move->count;
	}
	arm(model, trigger, move->deadline, move->flags);
	return 0;
}

int model_cancel(struct model *model, __u64 id)
{
	struct model_trigger *trigger = model_find(model, id);

	if (!trigger)
		return -ENOENT;
	*trigger = model->triggers[--model->live];
	return 0;
}

struct model_trigger *model_due(struct model *model, __u64 time)
{
	struct model_trigger *first = NULL;

	for (__u32 i = 0; !model->paused && i < model->live; i++) {
		struct model_trigger *other = &model->triggers[i];

		if (other->info.flags & KTRIGGER_IDLE || other->info.due > time)
			continue;
		if (!first || other->info.due < first->info.due ||
		    (other->info.due == first->info.due &&
		     other->armed < first->armed))
			first = other;
	}
	return first;
}

struct ktrigger_firing model_fire(struct model *model, __u64 time)
{
	struct model_trigger *trigger = model_due(model, time);
	struct ktrigger_firing firing = {};
	struct ktrigger_info *info;
	__u64 periods = 1, next;

	REQUIRE(trigger);
	info = &trigger->info;
	if (info->period)
		periods += (time - info->due) / info->period;
	if (info->count && periods > info->count)
		periods = info->count;
	next = info->due + periods * info->period;

	firing.id = info->id;
	firing.cookie = info->cookie;
	firing.due = info->due;
	firing.missed = periods - 1;
	model->fired++;
	model->missed += firing.missed;

	if (info->period && periods != info->count && next <= END_OF_TIME) {
		info->count -= info->count ? periods : 0;
		arm(model, trigger, next, 0);
		return firing;
	}
	firing.flags = KTRIGGER_FIRING_LAST;
	info->period = 0;
	info->count = 0;
	arm(model, trigger, 0, KTRIGGER_IDLE);
	if (!(info->flags & KTRIGGER_KEEP))
		model_cancel(model, info->id);
	return firing;
}
