#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Steps of the clock, daylight saving, sleep, and updates of zones.
. selftests/daemon/lib.sh

seconds_up() {
	cut -d . -f 1 /proc/uptime
}
booted=$(($(date +%s) - $(seconds_up)))

cleanup() {
	[ -z "$daemon" ] || kill_daemon
	date -s "@$((booted + $(seconds_up)))" >/dev/null
	rm -rf /usr/share/zoneinfo/Test
}

# set_clock UTC-TIME
set_clock() {
	date -us "$1" >/dev/null
}

all_idle() {
	! ktrigctl job list --json | grep -q '"running": *[1-9]'
}

steps_seen() {
	grep -c 'the clock was set' "$log"
}

sees_more_than() {
	[ "$(steps_seen)" -gt "$1" ]
}

# step UTC-TIME: once no run is left to overlap with, and until the daemon knows.
step() {
	eventually all_idle
	seen=$(steps_seen)
	set_clock "$1"
	eventually sees_more_than "$seen" || fail "the step to $1 is noticed"
}

# job NAME CRON [KEY]
job() {
	printf '[job.%s]\ncron = %s\nzone = %s\n%s\n' "$1" "$2" "$zone" "$3"
	echo "command = echo \$KTRIGGER_DUE >>$tmp/$1.ran"
}

# ran JOB TIME: the job has run for that slot.
ran() {
	grep -qs "$2" "$tmp/$1.ran"
}

# story JOB: outcomes, each with the number of slots of a stretch.
story() {
	records "$1" 'map("\(.outcome)\(.missed // "")") | join(" ")'
}

# reach UTC-MINUTE: let the end of that minute come by itself. To a daemon that is
# held up meanwhile the step passed over it, so jobs need catchup = once.
reach() {
	step "$1:59"
}

# return_to UTC-MINUTE: the same backwards, where the daemon has to be in time.
return_to() {
	for second in 59 57 50 30 00; do
		step "$1:$second"
		[ "$(date -u '+%F %R')" != "$1" ] || break
	done
}

zone=UTC
{
	job skip '0 3 * * *'
	job once '0 3 * * *' 'catchup = once'
	job all '0 3 * * *' 'catchup = all'
} >"$tmp/jobs/jobs.conf"
set_clock '2031-01-10 00:00:00'
start_daemon --log-level info
check "the daemon is on the kernel's engine" grep -q 'on the kernel engine' "$log"

step '2031-01-13 12:00:00'
await "a step forward is caught up with" ran all 2031-01-13
eventually ran once 2031-01-13
like "or once" "$(story once)" '^missed3 (ok|running)$'
is "or recorded" "$(records skip 'map([.missed, .detail])')" \
	'[[4,"the clock was set forward"]]'

return_to '2031-01-13 02:59'
await "after a step back, a slot that was missed runs" ran skip 2031-01-13
passed() {
	[ "$(listed once .next)" = 2031-01-14T03:00:00Z ] && all_idle
}
await "one that ran is passed over" passed
is "and does not run" "$(wc -l <"$tmp/once.ran")" 1

step '1970-01-05 00:00:00'
is "slots follow the clock to 1970" "$(listed all .next)" 1970-01-05T03:00:00Z
step '2031-01-14 12:00:00'
await "and back" ran all 2031-01-14
is "with none from before the job, and none twice" \
	"$(cut -c 1-10 "$tmp/all.ran" | xargs)" \
	"2031-01-10 2031-01-11 2031-01-12 2031-01-13 2031-01-14"
is "nor said to be missed" "$(records skip 'last | [.due, .missed]')" \
	'["2031-01-14T03:00:00Z",1]'

ktrigctl job pause all
far=${LAST_YEAR:-2099}
step "$far-01-01 12:00:00"
eventually ran once "$far-01-01"
eventually all_idle
kill_daemon
set_clock '2031-01-15 00:00:00'
start_daemon
reach '2031-01-15 02:59'
await "a corrected jump to $far silences nothing" ran once 2031-01-15

# New York skips 02:00 to 03:00 at 07:00 UTC on 9 March, and has 01:00 to 02:00
# again from 06:00 UTC on 2 November.
zone=America/New_York
{
	job skipped '15,30 2 9 3 *' 'catchup = once'
	job repeated '0 1 2 11 *' 'catchup = once'
	job hourly '0 * * * *' 'catchup = once'
	echo 'overlap = allow'
} >"$tmp/jobs/jobs.conf"
step '2031-03-09 06:30:00'
ktrigctl job reload
reach '2031-03-09 06:59'
await "times that spring skips run right after the gap" has skipped ok
is "once in all" "$(story skipped) $(cat "$tmp/skipped.ran") $(listed skipped .next)" \
	"ok 2031-03-09T07:00:00Z 2032-03-09T07:15:00Z"
reach '2031-11-02 04:59'
await "a time that autumn repeats runs on its first pass" ran repeated T05:00
reach '2031-11-02 05:59'
await "an hourly job runs on both" ran hourly 2031-11-02T06:00
check "the first included" ran hourly 2031-11-02T05:00
is "but the other does not" "$(records repeated length)" 1

# As dpkg does, write beside the file and rename.
mkdir /usr/share/zoneinfo/Test
install_zone() {
	cp "/usr/share/zoneinfo/$1" /usr/share/zoneinfo/Test/Town.dpkg-new
	mv /usr/share/zoneinfo/Test/Town.dpkg-new /usr/share/zoneinfo/Test/Town
}
install_zone Asia/Tokyo
zone=Test/Town
job noon '0 12 * * *' 'catchup = once' >"$tmp/jobs/jobs.conf"
step '2031-12-01 00:00:00'
ktrigctl job reload
install_zone Asia/Dubai
await "an update of tzdata is noticed" grep -q 'a time zone has changed' "$log"
reach '2031-12-01 07:59'
await "and the job runs by the new rules" has noon ok
is "alone" "$(records noon 'map(.due)')" '["2031-12-01T08:00:00Z"]'

zone=UTC
{
	job asleep '* * * * * *'
	job woken '* * * * * *' 'catchup = all'
	echo 'overlap = allow'
} >"$tmp/jobs/jobs.conf"
ktrigctl job reload

# nap SECONDS: a loaded host may be too slow to get to sleep in that time. The alarm
# repeats, as one that has passed by then would leave the machine asleep for good.
nap() {
	ktrigctl create alarm --wake --clock boottime
	ktrigctl add alarm --every "$1s" >/dev/null
	echo mem 2>/dev/null >/sys/power/state
	ktrigctl destroy alarm
}

for lead in 5 10 20 40; do
	nap $lead
	has asleep missed && break
done
is "slots that were slept through are recorded" \
	"$(records asleep 'map(select(.missed))[0].detail')" "the machine was asleep"
await "or caught up with" ran woken "$(records asleep 'map(select(.missed))[0].due')"
await "and the job goes on" holds asleep \
	'.[map(.outcome) | index("missed"):] | any(.outcome == "ok")'

# The daemon learns of a sleep and of a longer step at once.
rm "$tmp/jobs/jobs.conf"
ktrigctl job reload
"$KTRIGGER_BUILD/examples/client/repeat" 500ms true >"$tmp/interval" &
client=$!
eventually lines "$tmp/interval" 1
for lead in 5 10 20 40; do
	kill -STOP "$daemon"
	nap $lead
	set_clock "@$(($(date +%s) + 7200))"
	kill -CONT "$daemon"
	eventually lines "$tmp/interval" $(($(wc -l <"$tmp/interval") + 3))
	grep -q ^missed "$tmp/interval" && break
done
is "an interval misses only what it slept through" \
	"$(grep ^missed "$tmp/interval" | uniq)" "missed the machine was asleep"
kill "$client"
stop_daemon
finish
