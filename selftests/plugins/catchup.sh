#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What becomes of a schedule plugin's slots that passed while the daemon was down.
. selftests/plugins/lib.sh

# job NAME DEED KEY=VALUE...
job() {
	printf '%s\n' "[job.$1]" schedule=probe "schedule.do=$2" schedule.in=next \
		command=true
	shift 2
	printf '%s\n' "$@"
}

{
	job skip nothing
	job once nothing catchup=once
	job all nothing catchup=all
	# Each answer takes as long as a slot does to grow too old.
	job within dawdle catchup=once catchup_within=30m
} >"$tmp/jobs/all"

# Without the plugin nothing runs. Then an hour is taken to have passed.
start_daemon
stop_daemon
install -m 644 "$KTRIGGER_BUILD/selftests/plugins/probe.so" "$tmp/jobs"
since=$(($(date +%s) - 3600))
sqlite3 "$state/state.db" "UPDATE jobs SET accounted = $since * 1000000000"
# The records of that hour must outlast those that follow, five a second.
start_daemon --history 1000000

# made_up JOB FROM TO: how many slots ran of those minutes of that hour.
made_up() {
	minutes="map(select(.attempts) | ((.due | $milliseconds) / 1000 - $since) / 60)"
	eventually holds "$1" "$minutes | any(. >= 60)" &&
		records "$1" "$minutes | map(select(. >= $2 and . < $3)) | length"
}

is "skip runs none" "$(made_up skip 0 59)" 0
is "once runs one" "$(made_up once 0 59)" 1
is "all runs a hundred" "$(made_up all 0 59)" 100
is "catchup_within passes over the older" "$(made_up within 0 30)" 0
is "and not the newer" "$(made_up within 30 59)" 1
stop_daemon
finish
