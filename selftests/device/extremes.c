// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Refusals that need a guest of their own, which extremes.sh boots. */
#include "fixture.h"

TEST_F(device, waking_needs_a_real_time_clock)
{
	EXPECT_EQ(-EOPNOTSUPP, CREATE(.flags = KTRIGGER_SCHEDULE_WAKE));
}

TEST_F(device, root_holds_ten_million_and_a_schedule_its_maximum)
{
	fill(self->fd, 10000000, FAR, 0, NULL);
	set_limit("root_triggers", 2ULL * KTRIGGER_MAX_TRIGGERS);
	fill(self->fd, KTRIGGER_MAX_TRIGGERS - 10000000 - 1, FAR, 0, NULL);
	ADD(self->fd, .cookie = 7, .deadline = PAST);
	EXPECT_EQ(-EFBIG, TRY_ADD(self->fd, .deadline = PAST));
	EXPECT_EQ(7, take(self->fd).cookie);
	EXPECT_EQ(0, TRY_ADD(self->fd, .deadline = FAR));
}

TEST_HARNESS_MAIN
