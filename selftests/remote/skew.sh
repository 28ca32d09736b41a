#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# A server whose clock is an hour off, in another zone, behind a slow link.
. selftests/remote/lib.sh

export TZ=America/Phoenix

install -m 644 "$KTRIGGER_BUILD/selftests/cluster/ahead.so" "$server/bin"

# skewed SECONDS
skewed() {
	export SKEW="$1"
	start_server ktriggerd TZ=Asia/Tokyo AHEAD_MS="$1"000 \
		LD_PRELOAD="$server/bin/ahead.so"
}

# added NAME OPTION...: when it is due, in seconds on this machine's clock.
added() {
	next=$(ktrigctl -H slow job add --json "$@" -- true 2>/dev/null | jq -r .next)
	echo $(($(date -d "$next" +%s) - SKEW))
}

# between LEAST VALUE MOST
between() {
	[ "$1" -le "$2" ] && [ "$2" -le "$3" ]
}

add_host slow 15
# In words it is cut down to the minute, whatever time a reading spends on its way.
skewed +3645
is "the clock's zone, delay and offset" "$(ktrigctl -H slow clock --json | jq -c '
	[.zone, .delay_ns >= 3e7, (.offset_ns - 3645e9 | fabs) <= .delay_ns / 2 + 1e6]')" \
	'["Asia/Tokyo",true,true]'
run ktrigctl -H slow clock
like "are shown in words" "$out" '^Offset +1h00m ahead of this machine'
like "with the time in its zone" "$out" '^Time .*\+09:00$'

scenarios slow the_offset_is_within_half_the_delay a_delay_is_that_long \
	a_time_is_on_the_clients_clock cron_is_in_the_clients_zone \
	commands_report_their_outcomes only_durable_triggers_outlast_the_client \
	a_child_may_close
like "a plugin runs there too" \
	"$("$examples/client/anywhere" "$examples/plugins/counter.so" slow)" \
	'^there: 15 apples$'

before=$(date +%s)
due=$(added delayed --in 10m)
check "--in counts from now" between $((before + 600)) "$due" $(($(date +%s) + 600))
before=$(date +%s) meant=$(date -d '2100-03-14 09:00' +%s)
due=$(added timed --at '2100-03-14 09:00')
check "--at is on this clock, in this zone" \
	between "$meant" "$due" $((meant + $(date +%s) - before))
due=$(added alone --at '2100-03-14 09:00' --set cluster=false)
check "with cluster=false too" \
	between "$meant" "$due" $((meant + $(date +%s) - before))
run ktrigctl -H slow job add noon --cron '0 12 * * *' -- true
like "--cron is in this zone" "$out" '^Next run: .* 12:00:00 \((in |now)'
like "and the skew is pointed out" "$err" "clock is 1h00m ahead"
stop_daemon

skewed -3600
scenarios slow a_delay_is_that_long a_time_is_on_the_clients_clock
stop_daemon

start_server ktriggerd TZ=Asia/Tokyo
ktrigctl job add local --at '2100-03-14 09:00' -- true >/dev/null
ktrigctl job add exact --at '2100-03-14T09:00:00+01:00' -- true >/dev/null
is "a local time is stored with its zone" "$(listed local '[.schedule, .zone, .next]')" \
	'["at 2100-03-14 09:00:00","America/Phoenix","2100-03-14T16:00:00Z"]'
is "an instant is stored as one" "$(listed exact .schedule)" \
	'at 2100-03-14T08:00:00.000000000Z'
is "cron keeps its zone over a restart" "$(listed noon '.zone + .next[10:]')" \
	America/PhoenixT19:00:00Z
stop_daemon
finish
