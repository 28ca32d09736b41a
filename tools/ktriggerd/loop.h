/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The event loop, its timers and its descriptors. */
#ifndef KTRIGGERD_LOOP_H
#define KTRIGGERD_LOOP_H

#include <systemd/sd-event.h>

struct sd_event *loop_new(void);

/* Call @handler once, after @delay. Replaces *@timer, which starts as NULL. */
void start_timer(sd_event *loop, sd_event_source **timer, uint64_t delay,
		 sd_event_time_handler_t handler, void *data);

/* Call @handler while @fd can be read. The source owns @fd. */
sd_event_source *watch_fd(sd_event *loop, int fd, sd_event_io_handler_t handler,
			  void *data);

#endif /* KTRIGGERD_LOOP_H */
