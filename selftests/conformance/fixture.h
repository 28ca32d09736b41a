/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Each test gets a monotonic schedule on the engine under test. */
#ifndef CONFORMANCE_FIXTURE_H
#define CONFORMANCE_FIXTURE_H

#include <kselftest_harness.h>
#include <sanitizer/lsan_interface.h>

#include "helper.h"

FIXTURE(schedule)
{
	struct ktrigger *handle;
};

FIXTURE_SETUP(schedule)
{
	self->handle = CREATE(.clock = CLOCK_MONOTONIC);
}

FIXTURE_TEARDOWN(schedule)
{
	ktrigger_close(self->handle);
#ifdef __SANITIZE_ADDRESS__
	/* The harness leaves by _exit(), which would skip the check. */
	EXPECT_EQ(0, __lsan_do_recoverable_leak_check());
#endif
}

#endif /* CONFORMANCE_FIXTURE_H */
