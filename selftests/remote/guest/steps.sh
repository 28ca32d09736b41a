#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Delays and intervals are right even if the server's clock is put right.
. selftests/daemon/lib.sh

stepped=0
client=

# step SECONDS
step() {
	date -s "@$(($(date +%s) + $1))" >/dev/null
	stepped=$((stepped + $1))
}

# step_unseen SECONDS: the daemon learns of it with two of the interval's slots due.
step_unseen() {
	kill -STOP "$daemon"
	sleep 1
	step "$1"
	kill -CONT "$daemon"
}

cleanup() {
	[ -z "$client" ] || kill "$client"
	[ -z "$daemon" ] || kill_daemon
	step $((-stepped))
}

# due_in JOB LEAST MOST: seconds from now.
due_in() {
	left=$(listed "$1" '.next[:19] + "Z" | fromdate - now | floor')
	[ "$left" -ge "$2" ] && [ "$left" -le "$3" ]
}

goes_on() {
	await "$1" lines "$tmp/out" $(($(wc -l <"$tmp/out") + 2))
}

start_daemon
ktrigctl job add delayed --in 1h -- true >/dev/null
ktrigctl job add timed --at "@$(($(date +%s) + 3600))" --set catchup=once \
	-- true >/dev/null
"$KTRIGGER_BUILD/examples/client/repeat" 500ms true >"$tmp/out" &
client=$!
await "an interval runs" lines "$tmp/out" 1

step_unseen 7200
await "a time of day that was stepped over fires" has timed ok
check "a delay does not" due_in delayed 3000 3600
goes_on "the interval goes on"
step_unseen -14400
check "a step back makes the delay no longer" due_in delayed 3000 3600
goes_on "and does not silence the interval"
is "which has missed nothing" "$(grep -c missed "$tmp/out")" 0

kill "$client"
client=
stop_daemon
start_daemon
check "the delay was stored as it now is" due_in delayed 3000 3600
stop_daemon
finish
