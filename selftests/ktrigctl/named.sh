#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Named schedules: create, add, move, cancel, list, pause and status.
. selftests/ktrigctl/helpers.sh

cleanup() { destroy_all; }

# seconds_left SCHEDULE: until its one trigger is due, on a clock since boot.
seconds_left() {
	{
		value due list "$1"
		# The two clocks part whenever the guest is suspended.
		case $1 in
		mono) awk '/^now at/ { printf "%.3f\n", $3 / 1e9 }' /proc/timer_list ;;
		*) cat /proc/uptime ;;
		esac
	} | awk 'NR == 1 { due = $1 } NR == 2 { print int(due - $1) }'
}

like "a terminal is told of no schedules" "$(on_terminal 'ktrigctl list')" '^No schedules'
run ktrigctl create q
is "create is silent" "$status$out$err" 0
is "a terminal is told of no triggers" \
	"$(on_terminal 'ktrigctl list; ktrigctl list q' | grep '^No' | tr -d '\r')" \
	'No triggers.'
like "and defaults to realtime and 0600" "$(ktrigctl list)" \
	'^q +realtime +0600 +running +0 +0 +0 '
refused "a name in use" 1 "q.*(exists|already)" ktrigctl create q
ktrigctl create 0aZ._-
check "every kind of character in a name" ktrigctl destroy 0aZ._-
refused "an unknown name" 1 "no schedule nowhere; .ktrigctl list" \
	ktrigctl add nowhere --in 1s
like "create's options" \
	"$(ktrigctl create up --clock boottime --slack 1ms --mode 640 --group bob --json)" \
	'^\{"name":"up","owner":0,"owner_name":"root","group":1001,"group_name":"bob","mode":"0640","clock":"boottime",.*"slack_ns":1000000,'
ktrigctl create alarm --wake
like "--wake" "$(ktrigctl list)" '^alarm .* running, waking '
ktrigctl destroy alarm
is "destroy" "$(value name list)" 'q up'

late=$(ktrigctl add q --at 2100-01-01T00:00:00Z --cookie 18446744073709551615)
soon=$(ktrigctl add q --at 2099-01-01T00:00:00.5Z --every 90m --count 3)
is "list is in due order" "$(ktrigctl list q --json)" \
	'{"id":"'"$soon"'","cookie":"0","due":"2099-01-01T00:00:00.500000000Z","period_ns":5400000000000,"count":3}
{"id":"'"$late"'","cookie":"18446744073709551615","due":"2100-01-01T00:00:00.000000000Z"}'
like "and has columns" "$(ktrigctl list q)" \
	"^$soon +0 +2099-01-01T00:00:00.500000000Z +[0-9]+d[0-9h]* +1h30m \\(3 left\\)\$"

ktrigctl move q "$soon" --at 2100-01-01T00:00:00Z
is "ties go by id" "$(value id list q)" \
	"$(printf '%s\n' "$soon" "$late" | sort -n | paste -sd ' ')"
like "move keeps the period and the count" "$(ktrigctl list q)" '1h30m \(3 left\)$'
ktrigctl move q "$soon" --at 2101-01-01T00:00:00Z --every 2d
like "unless --every is given" "$(ktrigctl list q)" "^$soon .* 2101-.* 2d\$"

refused "a deadline past the clock's end" 2 'end of the clock' \
	ktrigctl add q --in 100000d
ktrigctl cancel q "$soon"
refused "moving a stale id" 1 "q: $soon: no such trigger" \
	ktrigctl move q "$soon" --in 1s
refused "cancelling one" 1 "q: $soon: no such trigger" \
	ktrigctl cancel q "$soon" "$late"
is "still cancels the others" "$(ktrigctl list q)" ''
refused "an id that cannot be written" 1 'trigger [0-9]+ was added' \
	sh -c 'ktrigctl add q --in 1h >/dev/full'

ktrigctl create mono --clock monotonic
at=$(($(date +%s) + 86400))
for schedule in up mono; do
	ktrigctl add $schedule --at @$at >/dev/null
	before=$(seconds_now)
	due=$(seconds_left $schedule)
	is "--at on $schedule is that time of day" \
		$((before + due <= at + 1 && $(seconds_now) + due >= at - 2)) 1
done
ktrigctl add mono --at @1 --cookie 5 >/dev/null
is "a time before the boot fires at once" "$(value cookie watch mono --count 1)" 5
ktrigctl add mono --at @1 --every 1s --count 9 --cookie 6 >/dev/null
is "as does a series that ended then" "$(value cookie watch mono --count 1)" 6
check "and only once" counter_is mono live 1
ktrigctl create atomic --clock tai
ktrigctl add atomic --at @4000000000.25 >/dev/null
like "--at on tai keeps the fraction" "$(value due list atomic)" \
	'^40000000[0-9]{2}\.250000000$'

ktrigctl pause q
ktrigctl add q --at @1 --cookie 7 >/dev/null
like "pause" "$(ktrigctl list)" '^q .* paused +2 '
on_terminal "ktrigctl watch q --count 1 --json >$tmp/firing" >"$tmp/screen" &
check "watch tells a terminal of it" eventually grep -q 'q is paused' "$tmp/screen"
check "and takes nothing" counter_is q fired 0
ktrigctl resume q
wait $!
is "resume" "$(values cookie <"$tmp/firing")" 7

run ktrigctl status q
like "status counts" "$(echo "$out" | paste -sd ' ')" 'Live +1 Fired +1 Missed +0 '
like "draws the lateness" "$out" '^  under [0-9dh]+ +1 100.0%  #{40}$'
like "and the buckets" "$out" '^  (sorted|.* wide) +1 100.0%  #{40}$'
like "or gives them as JSON" "$(ktrigctl status q --json)" \
	'"lateness":\[(0,){60}1,0,0,0\],"idle":0,"sorted":[01],"unsorted":\[[01,]{21}\]'
finish
