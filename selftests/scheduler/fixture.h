/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A scheduler and two probes for each test. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include <kselftest_harness.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "support.h"

#define SCHEDULE(...) ((struct ktrigger_schedule){ __VA_ARGS__ })

FIXTURE(scheduler)
{
	struct ktrigger_scheduler *s;
	struct probe a, b;
};

FIXTURE_SETUP(scheduler)
{
	self->s = new_scheduler();
}

FIXTURE_TEARDOWN(scheduler)
{
	ktrigger_scheduler_destroy(self->s);
#ifdef __SANITIZE_ADDRESS__
	/* The harness leaves by _exit(), which skips this. */
	__lsan_do_leak_check();
#endif
}

#endif /* FIXTURE_H */
