#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# job add: how its options and --set become a job's keys.
. selftests/ktrigctl/helpers.sh

export KTRIGGER_ENGINE=process
cleanup() { stop_daemon; }

# added NAME OPTION...: the schedule, zone and next slot that the job gets.
added() {
	ktrigctl job add --json "$@" -- true |
		jq -r '[.schedule, .zone, .next] | join("|")'
}

start_daemon
is "a key may be in any case" \
	"$(added a --at '2100-03-14 09:00' --set Zone=Asia/Tokyo)" \
	'at 2100-03-14 09:00:00|Asia/Tokyo|2100-03-14T00:00:00Z'
day=$(date -d '3 days' +%F)
is "the next such time is given its date" \
	"$(added b --at "$(date -d "$day" +%a) 09:00" --zone Asia/Tokyo)" \
	"at $day 09:00:00|Asia/Tokyo|${day}T00:00:00Z"
like "a time in UTC is kept as an instant" \
	"$(added c --at '2100-03-14 09:00 UTC' --zone Asia/Tokyo)" '^at .*T09:00:00\.0+Z\|'

refused "a key twice" 2 'every is given twice' \
	ktrigctl job add d --every 1h --set every=2h -- true
refused "no value" 2 '"timeout" is not KEY=VALUE' \
	ktrigctl job add d --every 1h --set timeout -- true
latin1=$(printf 'caf\351')
refused "an argument that is not UTF-8" 2 'argv.1: .*UTF-8' \
	ktrigctl job add d --every 1h -- echo "$latin1"
refused "or such a name" 2 'caf.xe9.*UTF-8' \
	ktrigctl job add "$latin1" --every 1h -- true
is "none of which added a job" "$(value name job list)" 'a b c'
finish
