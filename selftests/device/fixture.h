/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Each test gets a private monotonic schedule, and a device open to all. */
#ifndef DEVICE_FIXTURE_H
#define DEVICE_FIXTURE_H

#include <kselftest_harness.h>
#include <sys/stat.h>

#include "helper.h"

FIXTURE(device)
{
	int fd;
};

FIXTURE_SETUP(device)
{
	/* A test that aborted had no teardown. */
	clean_up();
	ASSERT_EQ(0, chmod(KTRIGGER_DEVICE, 0666));
	self->fd = CREATE(.clock = CLOCK_MONOTONIC);
	ASSERT_LE(0, self->fd);
}

FIXTURE_TEARDOWN(device)
{
	clean_up();
	restore_clock();
	EXPECT_EQ(0, chmod(KTRIGGER_DEVICE, 0600));
}

#endif /* DEVICE_FIXTURE_H */
