#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# A full disk stops new runs, loudly, and the daemon recovers by itself.
. selftests/daemon/lib.sh

cleanup() {
	[ -z "$daemon" ] || kill_daemon
	umount -l "$state"
}

mkdir "$state"
mount -t tmpfs -o size=8m,mode=700 tmpfs "$state"
cat >"$tmp/jobs/jobs.conf" <<EOF
[job.tick]
every = 1s
command = echo \$KTRIGGER_DUE >>$tmp/ran
[job.long]
$never
command = $(blocker long); echo kept
EOF
start_daemon
ktrigctl job run long
eventually has tick ok
eventually lines "$tmp/long.started" 1

cat /dev/zero >"$state/filler" 2>/dev/null
# The log of the database is reused until the database itself has to grow.
refused() {
	! ktrigctl job add "filler$((added += 1))" --every 24h -- \
		echo "$(printf '%060000d' 0)" >/dev/null 2>"$tmp/refusal"
}
added=0
await "a change is refused" refused
like "with the cause" "$(cat "$tmp/refusal")" 'disk is full'
check "and does not happen" test -z "$(listed "filler$added" .name 2>/dev/null)"
check "the log is loud" grep -q 'error: NO JOB WILL START' "$log"

touch "$tmp/long.go"
eventually gone "$(cat "$tmp/long.started")"
# Without the warning, the daemon may only have been held up.
stalled() {
	lately=$(date -u -d "@$(($(date +%s) - 3))" +%FT%T)
	[ "$(listed tick ".next < \"$lately\"" 2>"$tmp/warning")" = true ] &&
		grep -q 'no job will start' "$tmp/warning" && return
	refused
	false
}
await "slots stop running, and ktrigctl warns of it" stalled

rm "$state/filler"
await "the slots in between are recorded" holds tick \
	'any(.detail == "the disk was full" and .missed > 1)' 2>/dev/null
await "jobs start again" lines "$tmp/ran" $(($(wc -l <"$tmp/ran") + 1))
await "an outcome from meanwhile is not lost" holds long '.[0].output == "kept\n"'
stop_daemon

cat /dev/zero >"$state/filler" 2>/dev/null
start_daemon
check "it can start on a full disk" answers
rm "$state/filler"
await "and recovers from that too" lines "$tmp/ran" $(($(wc -l <"$tmp/ran") + 1))
ktrigctl job pause tick
eventually idle tick
is "nothing ran without a record" "$(records tick \
	'.[] | select(.attempts).due' | sort | comm -13 - "$tmp/ran")" ""
stop_daemon
finish
