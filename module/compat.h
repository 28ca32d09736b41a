/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Every difference between kernels, so that the rest reads as mainline code. */
#ifndef KT_COMPAT_H
#define KT_COMPAT_H

#include <linux/alarmtimer.h>
#include <linux/eventfd.h>
#include <linux/hrtimer.h>
#include <linux/workqueue.h>

#include "ktrigger-probes.h"

#ifndef HAVE_HRTIMER_SETUP
static inline void
hrtimer_setup(struct hrtimer *timer,
	      enum hrtimer_restart (*function)(struct hrtimer *timer),
	      clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifdef HAVE_EVENTFD_SIGNAL_COUNT
#define eventfd_signal(eventfd) eventfd_signal(eventfd, 1)
#endif

/* What an alarm's callback returns, if anything. */
#ifdef HAVE_ALARM_RESTART
#define alarm_result_t enum alarmtimer_restart
#define ALARM_DONE ALARMTIMER_NORESTART
#else
#define alarm_result_t void
#define ALARM_DONE
#endif

#ifndef HAVE_ALARM_START_TIMER
static inline bool alarm_start_timer(struct alarm *alarm, ktime_t expires,
				     bool relative)
{
	if (relative)
		alarm_start_relative(alarm, expires);
	else
		alarm_start(alarm, expires);
	return true;
}
#endif

#endif /* KT_COMPAT_H */
