// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What pins the module, and what a bare insmod gives. */
#include <kselftest_harness.h>
#include <sys/stat.h>

#include "helper.h"

TEST(open_file_pins_the_module)
{
	int fd = open_device();

	EXPECT_EQ(-EWOULDBLOCK, unload());
	close(fd);
	WAIT_FOR(!unload());
	EXPECT_EQ(-ENOENT, result(open(KTRIGGER_DEVICE, O_RDWR)));
	REQUIRE(!load());
}

TEST(named_schedule_pins_the_module)
{
	int fd = CREATE(.name = "jobs");

	ADD(fd, .deadline = PAST);
	close(fd);
	EXPECT_EQ(-EWOULDBLOCK, unload());

	fd = open_named(0, "jobs", READ_WRITE);
	EXPECT_EQ(PAST, take(fd).due);
	ASSERT_EQ(0, call(fd, KTRIGGER_IOC_DESTROY, NULL));
	close(fd);
	WAIT_FOR(!unload());
	REQUIRE(!load());
}

TEST(unload_straight_after_a_busy_close)
{
	for (int round = 0; round < 3; round++) {
		int signalling = create_signalling();
		int queue = CREATE(.clock = CLOCK_MONOTONIC);

		ADD(signalling, .cookie = new_eventfd(), .period = MS / 5);
		fill(queue, 50000, now(CLOCK_MONOTONIC), 1009, NULL);
		close(signalling);
		close(queue);
		WAIT_FOR(!unload());
		REQUIRE(!load());
	}
}

TEST(device_is_roots_alone)
{
	struct stat node;

	WAIT_FOR(!unload());
	REQUIRE(!load());
	ASSERT_EQ(0, stat(KTRIGGER_DEVICE, &node));
	EXPECT_EQ(S_IFCHR | 0600, node.st_mode);
	EXPECT_EQ(0, node.st_uid);
}

TEST_HARNESS_MAIN
