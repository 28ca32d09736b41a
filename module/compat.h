/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Every difference between kernels, so that the rest reads as mainline code. */
#ifndef KT_COMPAT_H
#define KT_COMPAT_H

#include <linux/alarmtimer.h>
#include <linux/eventfd.h>
#include <linux/hrtimer.h>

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

/* Define @name, an alarm's callback that calls @action once. */
#ifdef HAVE_ALARM_RESTART
#define DEFINE_ALARM_CALLBACK(name, action)                                   \
	static enum alarmtimer_restart name(struct alarm *alarm, ktime_t now) \
	{                                                                     \
		action();                                                     \
		return ALARMTIMER_NORESTART;                                  \
	}
#else
#define DEFINE_ALARM_CALLBACK(name, action)                \
	static void name(struct alarm *alarm, ktime_t now) \
	{                                                  \
		action();                                  \
	}
#endif

#endif /* KT_COMPAT_H */
