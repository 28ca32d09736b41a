ktrigctl(1)

; SPDX-License-Identifier: GPL-2.0 OR MIT

# NAME

ktrigctl - wait for times, and manage ktrigger's module, schedules and jobs

# SYNOPSIS

*ktrigctl* [*--json*] [*-H* [_USER_@]_HOST_] _COMMAND_ [_ARGUMENT_...]

# DESCRIPTION

A _trigger_ is a deadline with a 64-bit cookie, and perhaps a period. Each time
it comes due it gives a _firing_. A _named schedule_ holds triggers in the
kernel, where they outlive any process but not a reboot. A _job_ is a command or
a plugin that *ktriggerd*(8) runs on schedule.

|[ *Commands*
:< *They need*
|  load, unload
:  root
|  status, wait, run, next, check
:  nothing
|  create, destroy, pause, resume, add, move, cancel, list, watch
:  the module, and access to /dev/ktrigger
|  job, clock, relay
:  ktriggerd

*ktrigger-calendar*(7) defines _DURATION_ (*250ms*, *1h30m*), _TIME_
(*2027-03-14 09:00*, *fri 22:30*, RFC 3339, *@*_EPOCH_), _ZONE_ and _CRON_.

# OPTIONS

These may stand before or after the command.

*--json*
	Print one JSON object per line. See *OUTPUT*.

*-H*, *--host* [_USER_@]_HOST_
	With *job* or *clock*, ask that machine's daemon. See *OTHER MACHINES*.

*-h*, *--help*
	List the commands, or show how one is used.

*-V*, *--version*
	Print the version. It goes before any command.

# WHEN

_WHEN_ stands for *--in* or *--at*, or *--every* with or without one of them.
*wait*, *run* and *job add* take *--cron* in their place too.

*--in* _DURATION_
	Fire after that long.

*--at* _TIME_
	Fire at that time. A past time fires at once.

*--every* _DURATION_
	Fire each period, without drift. Alone, it first fires after one period.

*--cron* _CRON_
	Fire by the calendar.

*--zone* _ZONE_
	Read *--cron*, or a local time in *--at*, in this zone and not in the
	system's.

A series has no end unless *--count* gives it one. A slow reader gets one firing
with the number of periods that it missed, and those use up the count.

# THE MODULE

*load* [_FILE_] [_PARAMETER_=_VALUE_]...
	Load the module. Without _FILE_, build/bin/ktrigctl takes the ktrigger.ko
	at the top of its build tree if there is one, and otherwise the installed
	module is loaded. Options in *modprobe.d*(5) apply, and to the installed
	module so do its other rules. The parameters are the limits of
	*ktrigger*(4), and an unknown one is an error. Loading a loaded module
	succeeds, unless a file or a parameter would be ignored.

*unload*
	Remove the module, or name the schedules and the processes that hold it.
	Unloading an absent module succeeds.

*status*
	Show which engine a program would get and why, the versions, and the
	limits. Without the module the engine is *process*, which is no error.

# IN THE FOREGROUND

*wait* and *run* use a trigger of their own, on either engine. With *--at* or
*--cron* they follow the wall clock. Otherwise they count on boottime, which
includes suspension and ignores steps of the wall clock.

*wait* _WHEN_ [*--count* _N_]
	Print each firing, and exit after the last.

*run* _WHEN_ [*--count* _N_] *--* _COMMAND_...
	Run a command at each firing, at most _N_ times. It is looked for at the
	start, and gets its arguments as they are, with no shell. It sees
	*KTRIGGER_DUE* (RFC 3339, UTC) and *KTRIGGER_MISSED*.

	Runs never overlap: times that pass during one give one more, right after
	it. A run that fails or cannot start is reported, and makes the exit status
	1. The series goes on, unless its output is a pipe that nobody reads.

	A signal that ends ktrigctl is passed on to the command, which is waited
	for. With *--json* each firing is printed, and the command's output goes to
	stderr.

# NAMED SCHEDULES

A _NAME_ has up to 63 letters, digits, dots, underscores and hyphens, and starts
with a letter or a digit. Each user has names of their own. Another user's
schedule is _USER_/_NAME_, where _USER_ is a name or a uid.

*create* _NAME_ [_OPTION_]...
	Make a schedule, which lasts until it is destroyed.

	*--clock* *realtime*|*monotonic*|*boottime*|*tai*
		The default is realtime, on which a step of the wall clock makes
		every trigger sooner or later. Use boottime for timeouts.

	*--wake*
		A firing resumes a suspended machine. The clock must be realtime
		or boottime. Creating, adding and moving need CAP_WAKE_ALARM.

	*--slack* _DURATION_
		Firings may come this late, to share a wake-up. There is none by
		default.

	*--mode* _MODE_
		Octal, 0600 by default. Read allows *watch* and *list*. Write
		allows *add*, *move* and *cancel*.

	*--group* _GROUP_
		The group that the mode speaks of, by default the caller's.

*destroy* _NAME_
	End a schedule and drop its triggers. For its owner or root.

*pause* _NAME_, *resume* _NAME_
	Hold back firings, or deliver them again, the overdue ones first. Deadlines
	stay as they are, and edits still work. For the owner or root.

*add* _NAME_ _WHEN_ [*--count* _N_] [*--cookie* _N_]
	Add a trigger and print its id. The cookie, 0 by default, comes back in
	each firing.

	On monotonic and boottime, *--at* is converted when the command runs, so it
	follows no later step of the wall clock. A series that began before the
	boot keeps its phase and its end.

*add* _NAME_ *--file* _FILE_ [*--zone* _ZONE_]
	Add a trigger for each line: a _TIME_ or +_DURATION_, a tab, and a cookie in
	decimal digits. *-* is standard input. All durations count from the moment
	at which the file has been read.

	The file is UTF-8, with any line ending. Blank lines, # comments, a
	byte-order mark, and spaces or double quotes around a field are ignored. A
	line may have 4,096 bytes.

	Every line is added or none: after a bad line, a limit or a signal, nothing
	is left and nothing has fired. Only SIGKILL can stop it halfway, and may
	leave idle triggers, which *list* shows.

	The ids are printed in the order of the lines. A terminal gets a progress
	bar and a total instead.

*move* _NAME_ _ID_ _WHEN_ [*--count* _N_]
	Give a trigger a new deadline. It keeps its period and its count unless
	*--every* is given.

*cancel* _NAME_ _ID_...
	Remove triggers. An id that is not found is reported, and the others are
	still cancelled.

*list* [_NAME_]
	List the schedules that the caller may use, or one schedule's triggers in
	due order, with ties by id and idle triggers last.

*status* _NAME_
	Show a schedule's counters. Bars show how late its firings were taken, and
	how many triggers wait in buckets of each width.

*watch* _NAME_ [*--count* _N_]
	Take firings and print them: at most _N_, or until the schedule is destroyed.

	Each firing goes to one reader only. So *watch* takes firings only while its
	output has room, at most 25 at a time, and a signal takes effect once they
	are written. If the output fails, it stops with status 1, and prints on
	stderr the lines that it could not write and those left unread in a pipe.
	It cannot see what a reader has read and thrown away, so use *--count* and
	not *head*(1).

# CALENDARS AND JOB FILES

*next* _CRON_ [*--zone* _ZONE_] [*--from* _TIME_] [*--count* _N_] [*--utc*]
	Show the next _N_ firings, 5 by default, later than _TIME_ or than now, up to
	the year 9999. It uses the code that runs jobs, and remarks on a
	daylight-saving adjustment or a misleading step. *--utc* prints only times,
	as 2027-03-14T07:00:00Z, and remarks go to stderr.

*check* [*--crontab* | *--user-crontab*] [*--plugins* _DIR_] _FILE_...
	Read job files, or folders of them, as ktriggerd would, and list their
	jobs. See *ktrigger-jobs*(5). *--crontab* reads system crontabs, which have a
	column for the user, and *--user-crontab* those that have none. *--plugins*
	says where to look for plugins.

	Nothing is run and no plugin is loaded, so parameters go unchecked. An error
	makes the exit status 1. As a file may be a draft for another machine, a
	user or a plugin that is missing here is only a notice, and so is a job that
	needs root to own its file.

# JOBS

These ask the daemon at *KTRIGGER_SOCKET*, or else the caller's own if one is
running, or else the system's. Root names another user's job as _USER_/_NAME_.

*job list*
	Show the jobs, their next runs and their recent outcomes. A trigger that a
	program keeps in the daemon is a job named trigger-_ID_. RECENT has a mark
	for each of the last ten records, oldest first:

```
	.  ok           >  running     F  failed     T  timeout
	I  interrupted  M  missed      O  overlap    R  replaced
	P  paused       e  elsewhere   U  unclaimed
```

*job history* _NAME_ [*--all*] [*--output*]
	Show what became of each retained slot. Records that are alike share a row,
	unless *--all* is given. *--output* adds the end of what each run printed.

*job add* _NAME_ _WHEN_|*--schedule* _PLUGIN_ [*--set* _KEY_=_VALUE_]... [*--* _COMMAND_...]
	Add a job that lasts until it is removed. _COMMAND_ runs with no shell.
	*--set* takes the keys of *ktrigger-jobs*(5), such as timeout=10m or
	pluginName=counter. The job is stored with this machine's zone unless
	*--zone* is given.

*job run* _NAME_
	Start a job now, even a paused one, and do not wait for it. Its overlap
	policy applies.

*job pause* _NAME_, *job resume* _NAME_
	Record a job's slots as paused and do not run them, or end that. A run that
	has started goes on.

*job remove* _NAME_
	Remove a job that was added, and its history. A run that has started goes
	on.

*job reload*
	Read the job files and crontabs again. A file with errors keeps its last
	good version, and the exit status is 1.

*job plugins*
	Show the plugins and their parameters.

*clock*
	Show the daemon's time and zone, the round-trip delay, and the offset of
	its clock from this machine's. They come from the quickest of 8 exchanges,
	and the offset is right to within half the delay.

# OTHER MACHINES

*-H* runs *ktrigctl relay* on _HOST_ through *ssh*(1), in batch mode. That needs a
key, a known host key, and ktrigctl on the PATH there. _HOST_ may also be an alias
from *ssh_config*(5), or ssh://_USER_@_HOST_:_PORT_.

A dead link is noticed within 20 seconds. Nothing is retried: if the link fails
during a change, the message says that it may or may not have taken effect.

For *job add*, *--in* counts from when the command started, and follows no step of
the server's clock. *--at* is meant on this machine's clock, and is sent as a
delay if the two clocks differ by over a second. *--cron* follows the server's
clock. Tables show the server's clock in this machine's zone. The _USER_ of
_USER_/_NAME_ is looked up on the server.

*relay*
	Join standard input and output to this machine's daemon. To allow a key
	only this, give it restrict,command="ktrigctl relay" in authorized_keys.
	Such a key can still run any command as its user, by adding a job.

# OUTPUT

A firing's columns are id, cookie, due time, lateness and periods missed, under a
heading on a terminal. Scripts should use *--json*, whose objects have these keys:

*wait*, *run*, *watch*
	id, cookie, due, late_ns, missed. *id* and *cookie* are always decimal
	strings, since they exceed 53 bits. *due* is a string: RFC 3339 UTC with
	nanoseconds on realtime, and otherwise seconds with nine decimals.

*add*
	id, cookie.

*list* _NAME_
	id, cookie, due (null if idle), and where they apply period_ns and count.

*list*, *create*
	name, owner (a uid), owner_name, group (a gid), group_name, mode, clock,
	paused, wake, signal, slack_ns, live, fired, missed, wakeups, memory (in
	bytes).

*status* _NAME_
	Those, and engine, lateness, idle, sorted, unsorted. Element _n_ of lateness
	counts the firings taken 2^n to 2^(n+1) ns late, and element _n_ of unsorted
	the triggers in buckets 64^n ns wide.

*status*
	engine, reason, version, module (its version, or null), limits.

*next*
	due (UTC), local (RFC 3339), zone, remark (or null).

*check*
	name, schedule, user, command, next (UTC), zone, plugin, stdin, enabled,
	file, line. What does not apply is null. Every job has an object, even a
	disabled one.

*job list*, *job add*
	name, owner (a uid), state, schedule, command or plugin, next, recent, and
	the other members that the daemon's protocol gives a job.

*job history*
	due, outcome, and the other members that the protocol gives a record.

*clock*
	time, zone, delay_ns, offset_ns (server minus client).

# EXIT STATUS

*0*
	Done.

*1*
	Failed, not found, or an expression that never fires.

*2*
	Bad usage or a bad value, such as a negative duration, a zero period, an
	unknown zone or a bad line in *add --file*.

Errors go to stderr.

# ENVIRONMENT

*KTRIGGER_ENGINE*
	*kernel*, *process* or *auto*. The default, auto, is the kernel where
	/dev/ktrigger opens, and otherwise the process.

*KTRIGGER_SOCKET*
	The daemon's socket.

*NO_COLOR*
	Turns off colour, which only a terminal gets.

*TZ*, *TZDIR*
	The system's zone, and the folder of zone files.

# EXAMPLES

Print three firings, a tenth of a second apart:

```
ktrigctl wait --every 100ms --count 3
```

Run a command at five on weekdays, London time, until interrupted:

```
ktrigctl run --cron '0 17 * * mon-fri' --zone Europe/London -- submit-orders
```

Keep retries in the kernel, and take them as they come due:

```
ktrigctl create retries --clock boottime
printf '+100ms\\t4711\\n+200ms\\t4712\\n' | ktrigctl add retries --file -
ktrigctl watch retries --count 2 --json
ktrigctl destroy retries
```

Hold a lease, which fires every 30 seconds unless it is renewed or given back:

```
ktrigctl create leases --clock boottime
id=$(ktrigctl add leases --every 30s --cookie 7)
ktrigctl move leases "$id" --in 30s
ktrigctl cancel leases "$id"
ktrigctl destroy leases
```

Have the daemon run a command each night, try it now, and see how it went:

```
ktrigctl job add usage --cron '30 2 * * *' --set timeout=10m -- df -h
ktrigctl job run usage
ktrigctl job history usage --output
ktrigctl job remove usage
```

# SEE ALSO

*ktrigger*(4), *ktrigger-jobs*(5), *ktrigger-calendar*(7), *ktriggerd*(8),
*libktrigger*(3)
