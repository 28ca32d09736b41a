libktrigger(3)

; SPDX-License-Identifier: GPL-2.0 OR MIT

# NAME

libktrigger - call functions on schedules, and keep timers by the million

# SYNOPSIS

*#include <ktrigger.h>*

*cc* _file.c_ *$(pkg-config --cflags --libs ktrigger)*

# DESCRIPTION

This page says how the library's parts fit together. Each call is documented in
its header, and *<ktrigger.h>* includes all of these:

*<ktrigger/scheduler.h>*
	Calls an action whenever a schedule says so. Most programs start here.

*<ktrigger/pool.h>*
	A bounded set of threads for actions that take long.

*<ktrigger/scope.h>*
	Triggers and work that start and stop as one, with hooks around both.

*<ktrigger/notifier.h>*
	Timed messages, delivered to each listener whose filter matches.

*<ktrigger/plugin.h>*
	Schedules and actions in a shared object, which also runs under
	*ktriggerd*(8).

*<ktrigger/calendar.h>*
	Time zones, cron expressions, and durations and times as text.

*<ktrigger/handle.h>*
	The thin layer: the operations of *ktrigger*(4) as typed calls.

*<ktrigger/clock.h>*
	Units such as *KTRIGGER_SECOND*, and the scheduler's two clocks.

*<ktrigger/error.h>*
	The words for a failure.

The library links to libc alone and keeps no global state. It never prints or
ends the program, and starts a thread only for a pool or for
*ktrigger_scheduler_start*(). The client of *ktriggerd*(8) is a second library:
*<ktrigger/client.h>*, and *ktrigger-client* to pkg-config.

## Engines

Triggers are kept by the kernel module where _/dev/ktrigger_ opens, and
otherwise in the process, by the same code on a timerfd. A program can name an
engine, and can ask which one it got and why.

## Schedules and actions

*ktrigger_schedule*() pairs a *struct ktrigger_schedule*, which says when, with
a *struct ktrigger_action*, which says what. The pair is a trigger, and has an id
by which it is changed or cancelled. Times are nanoseconds.

[[ *To act*
:[ *Set*
:[ *Clock*
|  Once, after a while
:  _delay_
:  boottime
|  Once, at a time
:  _at_
:  wall
|  At a fixed rate
:  _delay_, _period_
:  boottime
|  The same, anchored
:  _at_, _period_
:  wall
|  After each run ends
:  _delay_, _rest_
:  boottime
|  By cron
:  _cron_, _zone_
:  wall
|  By your own rule
:  _interval_
:  boottime
|  By your calendar
:  _calendar_
:  wall

Boottime counts through suspend and is never stepped. An action that is late is
called once, with a count of the times that it missed; only an _interval_
callback decides for itself whether to catch up. A zone's file is read when a
schedule is set. A scheduler remembers nothing across restarts; jobs that must be
on record belong in *ktriggerd*(8).

However far the wall clock is set back, no time fires twice. So a schedule on
that clock is quiet while the clock goes again over the times at which it fired:
set back four hours, one that had fired each minute waits four hours. What must
go on regardless belongs on boottime. After *ktrigger_reschedule*() a trigger
remembers none of its firings.

## Driving a scheduler

In an event loop
	Poll *ktrigger_scheduler_fd*(), then call *ktrigger_scheduler_dispatch*().

With nothing else to do
	Call *ktrigger_scheduler_run*().

Beside other work
	Call *ktrigger_scheduler_start*(), which runs it on a thread of its own.

Actions run one at a time on the thread that dispatches. Any thread, and any
action, may add, change and cancel triggers. A trigger that is cancelled or
moved does not run for its old time, even if that has passed. After *fork*(2), a
child may only destroy a scheduler, which leaves the parent's untouched.

## Long work

An action that names a pool runs on one of its threads. A shutdown waits for it,
so it should check *ktrigger_released*(), poll *ktrigger_release_fd*() or wait
in *ktrigger_sleep*(). An action's data may be freed:

- in its _done_ callback;
- once *ktrigger_scope_stop*() has returned for its scope;
- once *ktrigger_unschedule*() has returned, if it names no pool.

## Many timeouts

*ktrigger_call_at*(), *ktrigger_move_to*() and *ktrigger_unschedule*() serve a
server with a deadline for each connection. The scheduler gathers them into
batches by itself, and there is nothing to flush. In return its descriptor is
now and then readable with nothing due, and it keeps some idle triggers in
stock, which count against the owner's limit. It gives a peak's triggers back to
the engine after ten seconds, and keeps 32 bytes for each. A scheduler holds up
to 16 million triggers.

## The thin layer

Here, as in *ktrigger*(4), a schedule is not a *struct ktrigger_schedule* but a
set of triggers on one clock, and a *struct ktrigger* is a handle on one. It
offers what the scheduler hides: batches of your own, the monotonic and TAI
clocks, pausing and counters; and, on the kernel engine, named schedules that
processes share, eventfds and waking a suspended machine. There are no callbacks:
*ktrigger_read*() and *ktrigger_wait*() return firings as records, each with the
64-bit cookie that its trigger was given. The structures are the kernel's, from
*<linux/ktrigger.h>*.

## Calendars

*ktrigger_cron_next*() gives an expression's next time, and needs no scheduler.
Each expression has a zone of its own, which the library reads from its TZif
file without touching *TZ*. A damaged file is an error, never UTC. An expression
that can never fire is refused when it is parsed. *ktrigger-calendar*(7) has the
syntax.

# RETURN VALUE

A call that fails returns a negative errno, which *ktrigger_strerror*() puts in
words. Where an errno cannot say enough, the call also fills in a *struct
ktrigger_error* with the cause, the place and any remedy.

# ENVIRONMENT

*KTRIGGER_ENGINE*
	*kernel*, *process* or *auto*: the engine of a program that names none.

*TZ*
	The system's zone, in place of _/etc/localtime_.

*TZDIR*
	Where the zones are, in place of _/usr/share/zoneinfo_.

# EXAMPLES

One action serves two schedules. The run ends when no trigger is left.

```
#include <err.h>
#include <ktrigger.h>
#include <stdio.h>

static void report(const struct ktrigger_event *event)
{
    int *left = event->data;

    puts(event->schedule->name);
    if (event->schedule->cron && --*left == 0)
        ktrigger_unschedule(event->scheduler, event->id);
}

int main(void)
{
    int left = 2;
    struct ktrigger_action action = { .run = report, .data = &left };
    struct ktrigger_schedule now = { .name = "now" };
    struct ktrigger_schedule tick = {
        .name = "tick", .cron = "* * * * * *", .zone = "UTC",
    };
    struct ktrigger_scheduler *s;
    struct ktrigger_error error;

    if (ktrigger_scheduler_create(&s, NULL, &error) ||
        ktrigger_schedule(s, &now, &action, NULL, &error) ||
        ktrigger_schedule(s, &tick, &action, NULL, &error))
        errx(1, "%s", error.message);
    if (ktrigger_scheduler_run(s))
        errx(1, "the scheduler failed");
    ktrigger_scheduler_destroy(s);
    return 0;
}
```

The thin layer adds two triggers in one batch, and reads them in order of time.

```
#include <err.h>
#include <ktrigger.h>
#include <stdio.h>

int main(void)
{
    struct ktrigger_config config = { .clock = CLOCK_MONOTONIC };
    struct ktrigger_add adds[] = {
        { .cookie = 1, .deadline = 2000000, .flags = KTRIGGER_RELATIVE },
        { .cookie = 2, .deadline = 1000000, .flags = KTRIGGER_RELATIVE },
    };
    struct ktrigger_firing firing;
    struct ktrigger_error error;
    struct ktrigger *handle;
    uint64_t ids[2];
    int ret;

    if (ktrigger_create(&handle, &config, KTRIGGER_ENGINE_AUTO, &error))
        errx(1, "%s", error.message);
    ret = ktrigger_add(handle, adds, 2, ids, NULL);
    for (int i = 0; i < 2 && ret >= 0; i++) {
        ret = ktrigger_wait(handle, &firing, 1, -1);
        if (ret > 0)
            printf("cookie %llu\\n", firing.cookie);
    }
    if (ret < 0)
        errx(1, "%s", ktrigger_strerror(ret));
    ktrigger_close(handle);
    return 0;
}
```

# SEE ALSO

*ktrigctl*(1), *timerfd_create*(2), *ktrigger*(4), *ktrigger-calendar*(7),
*ktriggerd*(8)
