ktrigger(4)

; SPDX-License-Identifier: GPL-2.0 OR MIT

# NAME

ktrigger - millions of timed triggers behind one descriptor

# SYNOPSIS

*#include <linux/ktrigger.h>*

*int* _fd_ *= open("/dev/ktrigger", O_RDWR | O_CLOEXEC);*

# DESCRIPTION

An open file of the device is bound, once, to a *schedule*: a set of triggers on
one clock. A *trigger* has a deadline, a 64-bit cookie, and perhaps a period and
a count. When it is due, *read*(2) returns a *firing*. *poll*(2), *epoll*(7) and
reads through io_uring all work.

This page says what there is. The header documents each structure, flag and
errno, and is all that a client needs.

## Schedules

A *private* schedule ends with its last descriptor. A *named* one lives until it
is destroyed or the machine restarts, is shared by owner and mode like a file,
and gives each firing to exactly one reader. At creation a schedule can be given:

*Slack*
	Firings may come that much late, and so share a wake-up, which costs far
	more than a firing does.

*KTRIGGER_SCHEDULE_SIGNAL*
	Nothing is read. Each trigger names an *eventfd*(2), which gains 1 for each
	firing.

*KTRIGGER_SCHEDULE_WAKE*
	A firing resumes a suspended machine.

## Ioctls

*KTRIGGER_IOC_CREATE*, *KTRIGGER_IOC_OPEN*
	Bind the file to a new schedule, or to a named one.

*KTRIGGER_IOC_ADD*, *KTRIGGER_IOC_MOVE*, *KTRIGGER_IOC_CANCEL*
	Edit a batch of triggers, with a result for each. A call costs as much as
	a dozen elements, so gather a few hundred where you can. A trigger that is
	added idle, or kept after it fires, can be armed by a move without any
	risk of running out of memory.

*KTRIGGER_IOC_GET*, *KTRIGGER_IOC_LIST*
	Describe one trigger, or all.

*KTRIGGER_IOC_STATUS*, *KTRIGGER_IOC_BUCKETS*
	Give the schedule's counters, and how far its triggers are sorted.

*KTRIGGER_IOC_NEXT_SCHEDULE*
	List the named schedules that the caller may open.

*KTRIGGER_IOC_NOTIFY*
	Signal an eventfd whenever the file becomes readable.

*KTRIGGER_IOC_PAUSE*, *KTRIGGER_IOC_RESUME*, *KTRIGGER_IOC_DESTROY*
	Withhold firings, deliver them again, or end the schedule for everyone.

## Clocks

Deadlines are nanoseconds on *CLOCK_REALTIME*, *CLOCK_MONOTONIC*,
*CLOCK_BOOTTIME* or *CLOCK_TAI*, and follow a step of that clock. A relative
deadline becomes absolute when it is added, so put intervals on boottime or
monotonic. Steps are not reported: for that, use *TFD_TIMER_CANCEL_ON_SET* of
*timerfd_create*(2).

## Tracing

The tracepoints *ktrigger:ktrigger_add*, *ktrigger:ktrigger_split* and
*ktrigger:ktrigger_fire* name a schedule by its serial number.

# FILES

_/dev/ktrigger_
	Root's alone, unless a udev rule says otherwise. The installed one gives
	it to the group *ktrigger*.

_/sys/module/ktrigger/parameters/_
	Limits on triggers, schedules, memory and the rate of signals: for each
	user, for root, and for all users together. *ktrigctl status* shows them,
	and root can change them at any time.

_/proc/PID/fdinfo/FD_
	The schedule's *ktrigger-serial*, *ktrigger-name* and *ktrigger-clock*, and
	its counters *ktrigger-live*, *ktrigger-fired*, *ktrigger-missed*,
	*ktrigger-wakeups* and *ktrigger-memory*.

# EXAMPLES

Count off five periods of 100 ms. A reader that falls behind is told how many it
missed, so the total is always five.

```
#include <err.h>
#include <fcntl.h>
#include <linux/ktrigger.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

int main(void)
{
	struct ktrigger_config config = { .clock = CLOCK_MONOTONIC };
	struct ktrigger_add tick = {
		.period = 100000000,
		.count = 5,
		.flags = KTRIGGER_RELATIVE,
	};
	uint64_t id, periods = 0;
	struct ktrigger_batch batch = {
		.items = (uintptr_t)&tick,
		.ids = (uintptr_t)&id,
		.count = 1,
	};
	struct ktrigger_firing firing;
	int fd = open(KTRIGGER_DEVICE, O_RDWR | O_CLOEXEC);

	if (fd < 0 || ioctl(fd, KTRIGGER_IOC_CREATE, &config) ||
	    ioctl(fd, KTRIGGER_IOC_ADD, &batch) < 0)
		err(1, KTRIGGER_DEVICE);
	if (batch.error)
		errx(1, "the trigger was refused: errno %d", -batch.error);
	do {
		if (read(fd, &firing, sizeof(firing)) < 0)
			err(1, "read");
		periods += 1 + firing.missed;
	} while (!(firing.flags & KTRIGGER_FIRING_LAST));
	printf("%ju periods\\n", (uintmax_t)periods);
	return 0;
}
```

# SEE ALSO

*ktrigctl*(1), *eventfd*(2), *timerfd_create*(2), *libktrigger*(3),
*time_namespaces*(7)
