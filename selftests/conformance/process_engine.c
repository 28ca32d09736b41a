// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the process engine refuses, and that it says why. */
#include <sys/eventfd.h>

#include "fixture.h"

TEST_F(schedule, some_schedules_need_the_kernel)
{
	static const struct ktrigger_config configs[] = {
		{ .name = "jobs" },
		{ .flags = KTRIGGER_SCHEDULE_WAKE },
		{ .flags = KTRIGGER_SCHEDULE_SIGNAL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		struct ktrigger_error error = {};
		struct ktrigger *handle;

		EXPECT_EQ(-EOPNOTSUPP,
			  ktrigger_create(&handle, &configs[i],
					  KTRIGGER_ENGINE_PROCESS, &error));
		EXPECT_NE(NULL, strstr(error.message, "kernel"))
		TH_LOG("%s", error.message);
	}
	EXPECT_EQ(-EOPNOTSUPP, ktrigger_notify(self->handle, eventfd(0, 0)));
}

TEST_F(schedule, only_the_device_can_be_adopted)
{
	struct ktrigger_error error = {};
	struct ktrigger *handle;
	int code = ktrigger_adopt(&handle, ktrigger_fd(self->handle), &error);

	EXPECT_GT(0, code);
	EXPECT_EQ(code, error.code);
	/* A refused descriptor is still its caller's. */
	ADD(self->handle, .deadline = PAST);
	EXPECT_EQ(POLLIN, events(self->handle, PATIENCE));
}

TEST_HARNESS_MAIN
