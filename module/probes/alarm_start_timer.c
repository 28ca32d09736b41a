// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Starting an alarm says whether it is still ahead. */
#include <linux/alarmtimer.h>

static inline bool probe(struct alarm *alarm)
{
	return alarm_start_timer(alarm, 0, false);
}
