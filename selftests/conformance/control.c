// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A schedule's life: create, pause, resume, fork and destroy. */
#include <fcntl.h>
#include <sys/wait.h>

#include "fixture.h"

TEST_F(schedule, bad_configurations)
{
	static const struct ktrigger_config bad[] = {
		{ .clock = CLOCK_MONOTONIC_RAW },
		{ .flags = KTRIGGER_SCHEDULE_PAUSED },
		{ .slack = END_OF_TIME + 1 },
		{ .mode = 0600 },
	};
	static const char *const causes[] = { "clock", "flag", "slack",
					      "mode" };

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		struct ktrigger_error error = {};
		struct ktrigger *handle;

		EXPECT_EQ(-EINVAL,
			  ktrigger_create(&handle, &bad[i], engine_under_test(),
					  &error));
		EXPECT_EQ(-EINVAL, error.code);
		EXPECT_NE(NULL, strstr(error.message, causes[i]))
		TH_LOG("%s", error.message);
	}
	ktrigger_close(NULL);
}

TEST_F(schedule, descriptor_ends_with_the_handle_or_an_exec)
{
	struct ktrigger *handle = CREATE(.clock = CLOCK_TAI);
	int fd = ktrigger_fd(handle);

	EXPECT_EQ(FD_CLOEXEC, fcntl(fd, F_GETFD));
	ktrigger_close(handle);
	EXPECT_EQ(-1, fcntl(fd, F_GETFD));
}

TEST_F(schedule, pause_withholds_and_resume_delivers)
{
	uint64_t second = ADD(self->handle, .deadline = 2);
	uint64_t cancelled = ADD(self->handle, .deadline = 1);
	uint64_t first = ADD(self->handle, .deadline = FAR);
	uint64_t third;

	ASSERT_EQ(POLLIN, events(self->handle, PATIENCE));
	for (int i = 0; i < 2; i++)
		ASSERT_EQ(0, ktrigger_pause(self->handle));
	EXPECT_EQ(0, events(self->handle, 0));
	EXPECT_EQ(KTRIGGER_SCHEDULE_PAUSED,
		  status_of(self->handle).config.flags);

	third = ADD(self->handle, .deadline = MS, .flags = KTRIGGER_RELATIVE);
	EXPECT_EQ(0, MOVE(self->handle, .id = first, .deadline = 1));
	EXPECT_EQ(0, cancel(self->handle, cancelled));
	EXPECT_EQ(0, events(self->handle, 5 * MS));
	EXPECT_EQ(-EAGAIN, try_take(self->handle));
	EXPECT_EQ(2, info_of(self->handle, second).due);

	for (int i = 0; i < 2; i++)
		ASSERT_EQ(0, ktrigger_resume(self->handle));
	EXPECT_EQ(0, status_of(self->handle).config.flags);
	EXPECT_EQ(POLLIN, events(self->handle, PATIENCE));
	EXPECT_EQ(first, take(self->handle).id);
	EXPECT_EQ(second, take(self->handle).id);
	EXPECT_EQ(third, take(self->handle).id);
}

TEST_F(schedule, child_closes_without_harm)
{
	uint64_t id = ADD(self->handle, .deadline = 50 * MS,
			  .flags = KTRIGGER_RELATIVE);
	pid_t child = fork();
	int status;

	if (!child) {
		ktrigger_close(self->handle);
		_exit(0);
	}
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
	EXPECT_EQ(POLLIN, events(self->handle, PATIENCE));
	EXPECT_EQ(id, take(self->handle).id);
}

TEST_F(schedule, destroyed_schedule_refuses_everything)
{
	uint64_t id = ADD(self->handle, .deadline = PAST);
	struct ktrigger_buckets buckets;
	struct ktrigger_status status;
	struct ktrigger_firing firing;
	struct ktrigger_info info;
	int errors[] = { POISON, POISON };
	uint32_t cursor = 0;

	ASSERT_EQ(0, ktrigger_destroy(self->handle));
	EXPECT_NE(0, events(self->handle, PATIENCE));
	EXPECT_EQ(-ENODEV, try_take(self->handle));
	EXPECT_EQ(-ENODEV, ktrigger_wait(self->handle, &firing, 1, -1));
	EXPECT_EQ(-ENODEV, TRY_ADD(self->handle, .deadline = PAST));
	EXPECT_EQ(-ENODEV, MOVE(self->handle, .id = id));
	EXPECT_EQ(-ENODEV, ktrigger_cancel(self->handle, (uint64_t[]){ id, id },
					   2, errors));
	EXPECT_EQ(-ENODEV, errors[1]);
	EXPECT_EQ(-ENODEV, ktrigger_get(self->handle, id, &info));
	EXPECT_EQ(-ENODEV, ktrigger_list(self->handle, &cursor, &info, 1));
	EXPECT_EQ(-ENODEV, ktrigger_status(self->handle, &status));
	EXPECT_EQ(-ENODEV, ktrigger_buckets(self->handle, &buckets));
	EXPECT_EQ(-ENODEV, ktrigger_pause(self->handle));
	EXPECT_EQ(-ENODEV, ktrigger_resume(self->handle));
	EXPECT_EQ(-ENODEV, ktrigger_destroy(self->handle));
}

TEST_HARNESS_MAIN
