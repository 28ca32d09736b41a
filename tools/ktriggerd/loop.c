// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The event loop, its timers and its descriptors. */
#include "base.h"
#include "loop.h"

struct sd_event *loop_new(void)
{
	sd_event *loop;

	need_success(sd_event_new(&loop));

	/* A clock's first timer takes a descriptor, and later there may be none. */
	need_success(sd_event_add_time(loop, NULL, CLOCK_BOOTTIME, UINT64_MAX,
				       0, NULL, NULL));
	return loop;
}

void start_timer(sd_event *loop, sd_event_source **timer, uint64_t delay,
		 sd_event_time_handler_t handler, void *data)
{
	/* A relative time would count from when the loop woke, and be early. */
	uint64_t end = read_clock(CLOCK_BOOTTIME) + delay;

	sd_event_source_disable_unref(*timer);
	need_success(sd_event_add_time(loop, timer, CLOCK_BOOTTIME,
				       end / 1000 + 1, 1, handler, data));
}

sd_event_source *watch_fd(sd_event *loop, int fd, sd_event_io_handler_t handler,
			  void *data)
{
	sd_event_source *source;

	need_success(
		sd_event_add_io(loop, &source, fd, EPOLLIN, handler, data));
	sd_event_source_set_io_fd_own(source, 1);
	return source;
}
