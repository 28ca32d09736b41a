// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The stock of idle triggers, as the engine sees it. */
#include "../../lib/scheduler/arming.h"
#include "../../lib/scheduler/slots.h"
#include "fixture.h"

static uint64_t engine_triggers(struct ktrigger_scheduler *s)
{
	struct ktrigger_status status;

	MUST(ktrigger_status(s->boot, &status));
	return status.live;
}

TEST_F(scheduler, few_triggers_take_little_of_the_limit)
{
	call_at(self->s, NEVER, note, NULL);
	EXPECT_LT(engine_triggers(self->s), 32);
}

TEST_F(scheduler, peak_is_given_back_and_its_slots_used_again)
{
	struct ktrigger_scheduler *s = self->s;
	uint64_t kept = call_at(s, NEVER, note, &self->b);
	int round, i;

	for (round = 1; round <= 2; round++) {
		for (i = 0; i < 10000; i++)
			call_at(s, 0, note, &self->a);
		while (self->a.begun < 10000 * round)
			turn(s);
		EXPECT_GT(engine_triggers(s), 10000);
		EXPECT_LT(s->slot_count, 11000);

		/* Spare the test the trimmer's delay. */
		ASSERT_TRUE(s->trim_armed);
		kt_slot_arm(s, &s->slots[KT_SLOT_TRIMMER], 0, 0);
		while (s->trim_armed)
			turn(s);
		EXPECT_LT(engine_triggers(s), 1100);
	}
	EXPECT_EQ(NEVER, next_due(s, kept));
}

static uint64_t engine_period(struct ktrigger_scheduler *s, uint64_t id)
{
	struct ktrigger_info info;

	kt_arming_flush(s);
	MUST(ktrigger_get(s->boot, kt_slot_of(s, id)->trigger, &info));
	return info.period;
}

TEST_F(scheduler, slot_keeps_no_period_for_its_next_user)
{
	struct ktrigger_action action = probing(note, &self->a, NULL);
	struct ktrigger_scheduler *s = self->s;
	uint64_t id;

	id = add(s, SCHEDULE(.delay = NEVER, .period = MS), action);
	EXPECT_EQ(MS, engine_period(s, id));
	MUST(ktrigger_unschedule(s, id));
	EXPECT_EQ(0, engine_period(s, id));

	id = add(s, SCHEDULE(.delay = NEVER, .period = MS), action);
	MUST(ktrigger_reschedule(s, id, &SCHEDULE(.at = 1), NULL));
	MUST(ktrigger_scheduler_run(s));
	EXPECT_EQ(0, engine_period(s, id));

	/* This one ends by itself, as its second time is past the clock's end. */
	id = add(s, SCHEDULE(.period = INT64_MAX), action);
	MUST(ktrigger_scheduler_run(s));
	EXPECT_EQ(0, engine_period(s, id));
}

TEST_F(scheduler, slot_out_of_generations_is_not_used_again)
{
	uint64_t first = call_at(self->s, NEVER, note, NULL), last;

	MUST(ktrigger_unschedule(self->s, first));
	kt_slot_of(self->s, first)->tag = ~KT_SLOT_INDEX;
	last = call_at(self->s, NEVER, note, NULL);
	ASSERT_EQ(first | ~KT_SLOT_INDEX, last);
	MUST(ktrigger_unschedule(self->s, last));

	call_at(self->s, NEVER, note, NULL);
	EXPECT_EQ(-ENOENT, ktrigger_unschedule(self->s, first));
	EXPECT_EQ(-ENOENT, ktrigger_unschedule(self->s, last));
}

TEST_HARNESS_MAIN
