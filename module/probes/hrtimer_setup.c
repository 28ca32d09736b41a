// SPDX-License-Identifier: GPL-2.0 OR MIT
/* hrtimer_setup() takes the callback, and has replaced hrtimer_init(). */
#include <linux/hrtimer.h>

static inline void probe(struct hrtimer *timer)
{
	hrtimer_setup(timer, NULL, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
}
