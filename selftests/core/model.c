// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The core against a plain array, through edits, partial splits, partial
 * deliveries and clock steps.
 */
#include "model.h"

#define CLUSTERS 64

struct entry {
	struct ktrigger_info info;
	u64 armed;
};

struct model {
	struct rig *rig;
	struct entry entries[MODEL_MOST + KT_CHUNK];
	u32 count;
	u64 armings;
	u64 stale_id;
	u64 fired;
	u64 missed;
	/* Where deadlines gather for now, and over how many bits. */
	u64 centres[CLUSTERS];
	u32 clusters;
	u32 spread;
};

static u64 below(struct model *model, u64 bound)
{
	return rig_below(model->rig, bound);
}

static u64 any_span(struct model *model)
{
	return below(model, BIT_ULL(below(model, 58)));
}

void model_pick_clusters(struct model *model)
{
	u64 reach = BIT_ULL(below(model, 2) ? 22 : 12 + below(model, 40));

	model->clusters = 1 + below(model, below(model, 2) ? 3 : CLUSTERS);
	model->spread = below(model, 2) ? below(model, 8) : below(model, 34);
	for (u32 i = 0; i < model->clusters; i++)
		model->centres[i] = kt_minus(
			model->rig->now + below(model, reach), reach / 8);
}

static u64 pick_deadline(struct model *model)
{
	switch (below(model, 40)) {
	case 0:
		return below(model, 2) ? below(model, 3) :
					 KT_TIME_MAX - below(model, 3);
	case 1:
		return model->rig->now + any_span(model);
	case 2:
		return kt_minus(model->rig->now, any_span(model));
	default:
		return model->centres[below(model, model->clusters)] +
		       below(model, BIT_ULL(model->spread));
	}
}

static void arm(struct model *model, struct entry *entry, u64 deadline,
		u32 flags)
{
	entry->info.flags &= ~KTRIGGER_IDLE;
	entry->info.flags |= flags & KTRIGGER_IDLE;
	entry->info.due = flags & KTRIGGER_IDLE ? 0 : deadline;
	entry->armed = ++model->armings;
}

/* Now and then make it idle, or write the deadline as a relative one. */
static u32 pick_flags(struct model *model, u64 *deadline)
{
	if (!below(model, 20))
		return KTRIGGER_IDLE;
	if (*deadline < model->rig->now || below(model, 4))
		return 0;
	*deadline -= model->rig->now;
	return KTRIGGER_RELATIVE;
}

static void pick_period(struct model *model, u64 *period, u32 *count)
{
	*period = below(model, 8) ? 1 + any_span(model) : KT_TIME_MAX;
	*count = below(model, 8) ? 1 + below(model, 4) : 0;
}

static void add_some(struct model *model, u32 count)
{
	struct ktrigger_add adds[KT_CHUNK] = {};
	struct entry *entries = &model->entries[model->count];
	s32 errors[KT_CHUNK];
	u64 ids[KT_CHUNK];

	for (u32 i = 0; i < count; i++) {
		struct ktrigger_add *add = &adds[i];
		u64 deadline = pick_deadline(model);

		add->cookie = below(model, ~0ULL);
		add->deadline = deadline;
		add->flags = pick_flags(model, &add->deadline);
		if (!below(model, 10))
			add->flags |= KTRIGGER_KEEP;
		if (!below(model, 10))
			pick_period(model, &add->period, &add->count);
		entries[i].info = (struct ktrigger_info){
			.cookie = add->cookie,
			.period = add->period,
			.count = add->count,
			.flags = add->flags & KTRIGGER_KEEP,
		};
		arm(model, &entries[i], deadline, add->flags);
	}
	rig_reserve(model->rig, count);
	REQUIRE(!kt_core_add(&model->rig->core, model->rig->now, adds, count,
			     ids, errors));
	for (u32 i = 0; i < count; i++)
		entries[i].info.id = ids[i];
	model->count += count;
}

static void move_some(struct model *model, u32 count)
{
	struct ktrigger_move moves[KT_CHUNK] = {};
	s32 errors[KT_CHUNK];

	for (u32 i = 0; i < count; i++) {
		struct entry *entry =
			&model->entries[below(model, model->count)];
		struct ktrigger_move *move = &moves[i];
		u64 deadline = pick_deadline(model);

		move->id = entry->info.id;
		move->deadline = deadline;
		move->flags = pick_flags(model, &move->deadline);
		if (!below(model, 20)) {
			move->flags |= KTRIGGER_SET_PERIOD;
			if (below(model, 2))
				pick_period(model, &move->period, &move->count);
			entry->info.period = move->period;
			entry->info.count = move->count;
		}
		arm(model, entry, deadline, move->flags);
	}
	REQUIRE(!kt_core_move(&model->rig->core, model->rig->now, moves, count,
			      errors));
}

static void forget(struct model *model, struct entry *entry)
{
	model->stale_id = entry->info.id;
	*entry = model->entries[--model->count];
}

static void cancel_some(struct model *model, u32 count)
{
	u64 ids[KT_CHUNK] = { model->stale_id };
	s32 errors[KT_CHUNK] = {};
	u32 i;

	for (i = 1; i < count && model->count; i++) {
		struct entry *entry =
			&model->entries[below(model, model->count)];

		ids[i] = entry->info.id;
		forget(model, entry);
	}
	REQUIRE(kt_core_cancel(&model->rig->core, ids, i, errors) == 1);
	REQUIRE(errors[0] == -ENOENT);
}

static struct entry *first_armed(struct model *model)
{
	struct entry *first = NULL, *end = model->entries + model->count;

	for (struct entry *entry = model->entries; entry < end; entry++) {
		if (entry->info.flags & KTRIGGER_IDLE)
			continue;
		if (!first || entry->info.due < first->info.due ||
		    (entry->info.due == first->info.due &&
		     entry->armed < first->armed))
			first = entry;
	}
	return first;
}

static void expect_firing(struct model *model,
			  const struct ktrigger_firing *firing)
{
	struct entry *entry = first_armed(model);
	struct ktrigger_info *info = &entry->info;
	u64 now = model->rig->now, periods = 1;
	bool last = true;

	REQUIRE(entry);
	REQUIRE(firing->id == info->id);
	REQUIRE(firing->cookie == info->cookie);
	REQUIRE(firing->due == info->due);
	REQUIRE(firing->due <= now);
	if (info->period) {
		periods += (now - info->due) / info->period;
		if (info->count && periods >= info->count)
			periods = info->count;
		else
			last = (KT_TIME_MAX - info->due) / info->period <
			       periods;
	}
	REQUIRE(firing->missed == periods - 1);
	REQUIRE(firing->flags == (last ? KTRIGGER_FIRING_LAST : 0));
	model->fired++;
	model->missed += firing->missed;

	if (!last) {
		info->count -= info->count ? periods : 0;
		arm(model, entry, info->due + periods * info->period, 0);
	} else if (info->flags & KTRIGGER_KEEP) {
		info->period = 0;
		info->count = 0;
		arm(model, entry, 0, KTRIGGER_IDLE);
	} else {
		forget(model, entry);
	}
}

/* Returns whether there may be more. */
static bool read_some(struct model *model, u32 count, bool may_fault)
{
	struct ktrigger_firing firings[KT_CHUNK];
	struct kt_core *core = &model->rig->core;
	u64 now = model->rig->now;
	u32 taken = kt_core_take(core, now, firings, count);
	u32 delivered = may_fault ? below(model, taken + 1) : taken;

	kt_core_settle(core, now, firings, taken, delivered);
	for (u32 i = 0; i < delivered; i++)
		expect_firing(model, &firings[i]);
	return kt_core_plan(core, now, delivered, false).fire_at <= now;
}

static void pass_time(struct model *model)
{
	struct entry *first = first_armed(model);
	u64 *now = &model->rig->now;

	switch (below(model, 12)) {
	case 0:
		*now = kt_minus(*now, any_span(model));
		break;
	case 1:
		*now += any_span(model);
		break;
	case 2:
	case 3:
		/* Right on a deadline, or a nanosecond short. */
		if (first && first->info.due > *now &&
		    first->info.due < 99 * YEAR)
			*now = first->info.due - below(model, 2);
		break;
	default:
		*now += below(model, 100 * US);
	}
}

void model_compare(struct model *model)
{
	struct ktrigger_buckets buckets = rig_buckets(model->rig);
	struct ktrigger_info infos[KT_CHUNK];
	struct kt_core *core = &model->rig->core;
	struct ktrigger_status status = {};
	u64 counted = buckets.idle + buckets.sorted, sum = 0, binned = 0;

	for (u32 i = 0; i < model->count; i++) {
		REQUIRE(!kt_core_get(core, model->entries[i].info.id, infos));
		REQUIRE(!memcmp(infos, &model->entries[i].info,
				sizeof(*infos)));
		sum += infos->id;
	}
	for (u32 cursor = 0; cursor != KT_WALK_END;)
		for (u32 n = kt_core_list(core, &cursor, infos, 100); n; n--)
			sum -= infos[n - 1].id;
	REQUIRE(!sum);

	kt_core_status(core, &status);
	for (int i = 0; i < KTRIGGER_WIDTHS; i++)
		counted += buckets.unsorted[i];
	for (int i = 0; i < KTRIGGER_LATENESS_BINS; i++)
		binned += status.lateness[i];
	REQUIRE(counted == model->count);
	REQUIRE(status.live == model->count);
	REQUIRE(status.fired == model->fired);
	REQUIRE(binned == model->fired);
	REQUIRE(status.missed == model->missed);
	REQUIRE(status.memory == model->rig->bytes);
}

void model_play(struct model *model, u32 action, u32 count, u32 size)
{
	struct kt_core *core = &model->rig->core;
	struct entry *first;
	struct kt_plan plan;

	if (action < 6 && model->count >= size)
		cancel_some(model, count);
	else if (action < 6)
		add_some(model, kt_min(count, size - model->count));
	else if (action < 9 && model->count)
		move_some(model, count);
	else if (action < 11)
		read_some(model, count, !below(model, 4));
	else if (action < 13)
		pass_time(model);
	else
		for (u64 steps = below(model, 30); steps; steps--)
			kt_core_idle(core, model->rig->now, below(model, 4));

	/* An owner that sleeps until then must not oversleep. */
	plan = kt_core_plan(core, model->rig->now, below(model, 2), false);
	first = first_armed(model);
	if (first)
		REQUIRE(plan.fire_at <= first->info.due);
}

struct model *model_new(struct rig *rig)
{
	struct model *model = calloc(1, sizeof(*model));

	model->rig = rig;
	model->clusters = 1;
	return model;
}

u64 model_finish(struct model *model)
{
	u64 fired;

	/* Nothing is lost: all that is armed still comes. */
	model->rig->now = KT_TIME_MAX;
	while (read_some(model, KT_CHUNK, false))
		;
	REQUIRE(!first_armed(model));
	model_compare(model);
	fired = model->fired;
	free(model);
	return fired;
}
