ktrigger-calendar(7)

; SPDX-License-Identifier: GPL-2.0 OR MIT

# NAME

ktrigger-calendar - cron expressions, time zones, durations and times

# DESCRIPTION

This syntax is the same in *ktrigctl*(1), in job files and in the library, whose
calls are in <ktrigger/calendar.h>.

# CRON EXPRESSIONS

An expression has five fields, or six with seconds first. Crontab files always
have five.

|[ *Field*
:[ *Values*
:[ *Also*
|  second
:  0-59
: 
|  minute
:  0-59
: 
|  hour
:  0-23
: 
|  day of month
:  1-31
:  ?, L, L-n, nW, LW
|  month
:  1-12, jan-dec
: 
|  day of week
:  0-7, sun-sat; 0 and 7 are Sunday
:  ?, dL, d#n

Names may be short or full, in any case. A field is a list, parted by commas, of:

\*
	Every value. *?* means the same, and stands alone.

_a_, _a_-_b_
	A value or a range. A range cannot run backwards, except to end on Sunday,
	as in fri-sun.

\*/_n_, _a_-_b_/_n_, _a_/_n_
	Every nth value. _a_/_n_ runs to the end of the field, which is 7 for weekdays.

*L*, *L-3*
	The last day of the month; three days before it.

*15W*
	The Monday to Friday nearest the 15th, inside that month.

*LW*
	The last Monday to Friday of the month.

*friL*, *5L*
	The last Friday of the month.

*mon#2*, *1#2*
	The second Monday of the month.

A month that lacks the day (31, 31W, L-30, mon#5) has no firing.

A step picks values inside its field and is no interval: \*/90 minutes means
minute 0, and \*/7 goes from 56 to 0. For an interval use *--every 90m*, or *every*
in a job file.

The two day fields combine with OR, unless either starts with \* or is ?; then
they combine with AND. So "0 0 13 \* fri" fires on each 13th and each Friday, and
"0 0 \*/2 \* fri" on Fridays with an odd date.

An expression that can never fire is refused: "0 0 30 2 \*", or in London
"\* 1 \* 3 0L", whose hour is skipped every year.

A macro, in any case, stands for a whole expression:

```
@yearly, @annually   0 0 1 1 *
@monthly             0 0 1 * *
@weekly              0 0 * * 0
@daily, @midnight    0 0 * * *
@hourly              0 * * * *
```

*@reboot* is a schedule for jobs only: see *ktrigger-jobs*(5).

## Daylight saving

The rules follow Debian's cron. An expression is _fixed_ if neither its minute nor
its hour starts with \*; its seconds play no part.

When the clocks go forward by under three hours
	For a fixed expression, what falls in the gap fires once in all, at the
	gap's end, even if that instant is due anyway. Others skip the gap.

When they go forward by three hours or more
	The gap is skipped.

When they go back
	For a fixed expression, a repeated time fires on its first pass. For others
	it fires on both.

# TIME ZONES

*Europe/London*
	A file under $TZDIR, or /usr/share/zoneinfo. Case matters.

*UTC*
	Needs no file.

*TZ=CET-1CEST,M3.5.0,M10.5.0/3*
	A POSIX rule, whose offsets count westwards.

None given
	The system's: $TZ (a name, a path or a rule), else /etc/localtime, else UTC.

Zone files are TZif, versions 1 to 4, fat or slim, of up to 256 KiB. An unknown
zone, a damaged file, a dangling /etc/localtime and a $TZ that makes no sense are
errors, where the C library would use UTC. TZif has no checksum, so damage that
leaves a well-formed file cannot be seen. The zones under right/ count leap
seconds, and are refused.

# DURATIONS

A duration is one or more numbers with units: 1ns, 250ms, 1.5s, 1h30m. It is a
whole number of nanoseconds, from 0 to about 292 years.

|[ *Unit*
:[ *Other spellings*
|  ns, us, ms
:  us with the micro sign
|  s
:  sec, second, seconds
|  m
:  min, minute, minutes
|  h
:  hour, hours
|  d, always 24 hours
:  day, days
|  w
:  week, weeks

Case and spaces do not matter, but M is refused, as it could mean a month.

# TIMES

*2027-03-14T09:00:00.5Z*, *2027-03-14 09:00+01:00*
	RFC 3339.

*@1805014800.5*
	Seconds since 1970, with up to nine decimals.

*2027-03-14 09:00*
	A local time. One that the clocks skip is an error, and one that they repeat
	means its first pass.

*2027-03-14*
	The start of a local day.

*17:00*, *fri 22:30*
	The next such local time. One that the clocks skip means the end of the gap.

Seconds are optional. A deadline lies between 1970 and 2262-04-11, where 64-bit
nanoseconds end.

# EXAMPLES

Weekdays at five, the last Friday of each month at noon, and every 15 seconds:

```
ktrigctl next '0 17 * * mon-fri' --zone Europe/London
ktrigctl next '0 12 * * friL'
ktrigctl next '*/15 * * * * *'
```

# SEE ALSO

*ktrigctl*(1), *ktrigger-jobs*(5), *libktrigger*(3), *crontab*(5), *tzfile*(5)
