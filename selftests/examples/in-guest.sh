#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What each example prints, and how long it takes on the guest's own clock.
. selftests/tap.sh

examples=build/examples
export TZ=Europe/London

uptime_ms() {
	awk '{ printf "%d", $1 * 1000 }' /proc/uptime
}

# example NAME SECONDS LINE...
example() {
	name=$1 seconds=$2
	shift 2
	start=$(uptime_ms)
	run "$examples/$name"
	is "$name on $KTRIGGER_ENGINE" \
		"$status $((($(uptime_ms) - start + 500) / 1000)) $out" \
		"0 $seconds $(printf '%s\n' "$@")"
}

start_at() {
	set_clock "$1"
	: >"$tmp/out"
	"$examples/$2" >"$tmp/out" &
}

set_clock() {
	date -u -s "$1" >/dev/null
}

export KTRIGGER_ENGINE=kernel
example raw 3 'cookie 1 fired' 'cookie 2 fired' 'cookie 3 fired'
example eventfd 5 "$(seq 5 | sed 's/^/tick /')"
example lease 30 'job 2 done' 'job 3 done' 'job 1 done'
like "lease loses a worker" "$err" 'died with job 1$'

for KTRIGGER_ENGINE in kernel process; do
	example every 20 "$(seq 5 5 20 | sed 's/.*/tick at & s/')"
	example lengthen 55 "$(seq 10 | sed 's/.*/fired after & s/')"
	example counter 32 "$(seq 3 | sed 's/^/counter is /')" released
	example libuv 5 "$(seq 3 | sed 's/^/request /')" idle

	start_at '2027-07-01 15:59:55' daily
	sleep 10
	kill $!
	wait $! 2>/dev/null
	is "daily on $KTRIGGER_ENGINE" "$(cat "$tmp/out")" \
		'submitting the orders of 2027-07-01T16:00:00Z'

	start_at '2027-07-02 15:59:55' shop
	sleep 10
	kill -HUP $!
	sleep 1
	set_clock '2027-07-02 21:29:55'
	sleep 10
	set_clock '2027-07-03 15:59:55'
	sleep 10
	kill $!
	wait $!
	is "shop on $KTRIGGER_ENGINE" "$? $(cat "$tmp/out")" "0 started
orders for 2027-07-02T16:00:00Z
stopped
started
inventory for 2027-07-02T21:30:00Z
orders for 2027-07-03T16:00:00Z
stopped"
done
finish
