// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Timers on the event loop: apart from base.c, which the launcher shares. */
#include "base.h"

void start_timer(sd_event *loop, sd_event_source **timer, uint64_t delay,
		 sd_event_time_handler_t handler, void *data)
{
	/* A relative time would count from when the loop woke, and be early. */
	uint64_t end = read_clock(CLOCK_BOOTTIME) + delay;

	sd_event_source_disable_unref(*timer);
	need_success(sd_event_add_time(loop, timer, CLOCK_BOOTTIME,
				       end / 1000 + 1, 1, handler, data));
}
