// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The stock of idle triggers, as the engine sees it. */
#include "../../lib/scheduler/arming.h"
#include "fixture.h"

static uint64_t engine_triggers(struct ktrigger_scheduler *s)
{
	struct ktrigger_status status;

	MUST(ktrigger_get_status(s->boot, &status));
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

TEST_HARNESS_MAIN
