// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The two clocks that a scheduler runs on. */
#include "read_clock.h"

uint64_t ktrigger_boottime(void)
{
	return read_clock(CLOCK_BOOTTIME);
}

uint64_t ktrigger_realtime(void)
{
	return read_clock(CLOCK_REALTIME);
}
