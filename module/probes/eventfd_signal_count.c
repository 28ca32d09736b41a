// SPDX-License-Identifier: GPL-2.0 OR MIT
/* eventfd_signal() still takes the amount to add. */
#include <linux/eventfd.h>

static inline void probe(struct eventfd_ctx *eventfd)
{
	eventfd_signal(eventfd, 1);
}
