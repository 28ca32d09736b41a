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

# step UTC-TIME
step() {
	date -us "$1" >/dev/null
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

# reach UTC-MINUTE: let the end of that minute come by itself.
reach() {
	step "$1:59"
}

zone=UTC
{
	job skip '0 3 * * *'
	job once '0 3 * * *' 'catchup = once'
	job all '0 3 * * *' 'catchup = all'
} >"$tmp/jobs/jobs.conf"
step '2031-01-10 00:00:00'
start_daemon --log-level info
check "the daemon is on the kernel's engine" grep -q 'on the kernel engine' "$log"

step '2031-01-13 12:00:00'
await "a step forward is caught up with" ran all 2031-01-13
eventually ran once 2031-01-13
like "or once" "$(story once)" '^missed3 (ok|running)$'
is "or recorded" "$(records skip 'map([.missed, .detail])')" \
	'[[4,"the clock was set forward"]]'

reach '2031-01-13 02:59'
await "after a step back, a slot that was missed runs" ran skip 2031-01-13
is "and one that ran does not" "$(listed once .next) $(wc -l <"$tmp/once.ran")" \
	"2031-01-14T03:00:00Z 1"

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
kill_daemon
step '2031-01-15 00:00:00'
start_daemon
reach '2031-01-15 02:59'
await "a corrected jump to $far silences nothing" ran once 2031-01-15

# New York skips 02:00 to 03:00 at 07:00 UTC on 9 March, and has 01:00 to 02:00
# again from 06:00 UTC on 2 November.
zone=America/New_York
{
	job skipped '15,30 2 9 3 *'
	job repeated '0 1 2 11 *'
	job hourly '0 * * * *'
} >"$tmp/jobs/jobs.conf"
step '2031-03-09 06:30:00'
ktrigctl job reload
reach '2031-03-09 06:59'
await "times that spring skips run right after the gap" has skipped ok
is "once in all" "$(cat "$tmp/skipped.ran") $(listed skipped .next)" \
	"2031-03-09T07:00:00Z 2032-03-09T07:15:00Z"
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
job noon '0 12 * * *' >"$tmp/jobs/jobs.conf"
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
ktrigctl create alarm --wake --clock boottime
# A loaded host may be too slow to get to sleep in time, and gets longer.
for lead in 5 10 20 40; do
	ktrigctl add alarm --in ${lead}s >/dev/null
	echo mem 2>/dev/null >/sys/power/state
	ktrigctl watch alarm --count 1 >/dev/null
	has asleep missed && break
done
ktrigctl destroy alarm
is "slots that were slept through are recorded" \
	"$(records asleep 'map(select(.missed))[0].detail')" "the machine was asleep"
await "or caught up with" ran woken "$(records asleep 'map(select(.missed))[0].due')"
await "and the job goes on" holds asleep \
	'.[map(.outcome) | index("missed"):] | any(.outcome == "ok")'
stop_daemon
finish
