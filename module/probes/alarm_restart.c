// SPDX-License-Identifier: GPL-2.0 OR MIT
/* An alarm's callback still says whether to restart it. */
#include <linux/alarmtimer.h>

static inline int probe(struct alarm *alarm)
{
	return alarm->function(alarm, 0) == ALARMTIMER_NORESTART;
}
