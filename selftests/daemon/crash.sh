#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# kill -9 at random moments: no slot runs twice, and every slot has a record.
. selftests/daemon/lib.sh

ktriggerd=ktriggerd
kills=${KILLS:-40}
seed=${SEED:-1}
note "seed $seed"

for policy in skip once all; do
	cat <<EOF
[job.$policy]
every = 50ms
catchup = $policy
overlap = allow
command = echo \$KTRIGGER_DUE >>$tmp/$policy.ran
EOF
done >"$tmp/jobs/fast.conf"
cat >"$tmp/jobs/long.conf" <<EOF
[job.adopted]
$never
command = $(blocker adopted); echo still here; exit 7
[job.unseen]
$never
command = echo \$PPID >$tmp/unseen.keeper; $(blocker unseen); echo all alone
[job.heard]
$never
command = echo \$PPID >$tmp/heard.keeper; $(blocker heard); echo just in time
[job.retried]
$never
retries = 1
command = mkdir $tmp/tried && exit 1; $(blocker retried)
[job.orphan]
$never
command = echo \$PPID >$tmp/keeper; $(blocker orphan)
EOF

start_daemon --history 100000
for job in adopted unseen heard orphan; do
	ktrigctl job run $job
	eventually lines "$tmp/$job.started" 1
done
kill_daemon
touch "$tmp/unseen.go"
eventually gone "$(cat "$tmp/unseen.keeper")"

# The first daemon to learn of two outcomes dies before it can commit them.
{ echo "BEGIN IMMEDIATE; SELECT 'locked';"; sh -c "$(blocker lock)"; } |
	sqlite3 "$state/state.db" >"$tmp/locked" &
locker=$!
eventually lines "$tmp/locked" 1
spawn_daemon --history 100000
await "a database that is locked holds up jobs" grep -q 'NO JOB WILL START' "$log"
touch "$tmp/heard.go"
eventually gone "$(cat "$tmp/heard.keeper")"
kill_daemon
touch "$tmp/lock.go" "$state/runs/999999999"
wait $locker
start_daemon --history 100000
is "an outcome from while no daemon ran is kept" \
	"$(records unseen 'map([.outcome, .output])')" '[["ok","all alone\n"]]'
is "so is one that a daemon had heard" \
	"$(records heard 'map([.outcome, .output])')" '[["ok","just in time\n"]]'
is "but not their files, nor one that was forgotten" "$(find "$state/runs" \
	-name "$(records unseen '.[0].run')" -o -name "$(records heard '.[0].run')" \
	-o -name 999999999)" ""
kill_daemon

# shellcheck disable=SC2013 # they are words
for delay in $(awk -v seed="$seed" -v n="$kills" \
	'BEGIN { srand(seed); while (n--) printf "%.3f\n", rand() ^ 2 * 0.4 }'); do
	spawn_daemon --history 100000
	sleep "$delay"
	kill_daemon
done
is "the database is sound" \
	"$(sqlite3 "$state/state.db" 'PRAGMA integrity_check')" ok

start_daemon --history 100000
is "a job that outlived the daemon is running" "$(listed adopted .state)" running
run ktrigctl job run adopted
is "and is not started again" "$status" 1
touch "$tmp/adopted.go"
await "its outcome is recorded" holds adopted \
	'.[0] | .exit_status == 7 and .output == "still here\n"'

# le BYTES NUMBER: a little-endian field of struct report.
le() {
	for byte in $(seq 0 $(($1 - 1))); do
		printf %b "\\0$(printf %o $(($2 >> 8 * byte & 255)))"
	done
}

ktrigctl job run retried
eventually lines "$tmp/retried.started" 1
{
	le 8 "$(records retried '.[0].run')"
	for field in 8:1 8:2 4:1 4:1 4:256 4:0; do le "${field%:*}" "${field#*:}"; done
} >"$tmp/failure"
socat -u - "UNIX-SENDTO:$state/runs/reports" <"$tmp/failure"
touch "$tmp/retried.go"
eventually idle retried
is "a late report of the first attempt does not end the second" \
	"$(records retried 'map([.outcome, .attempts])')" '[["ok",2]]'

kill -KILL "$(cat "$tmp/keeper")"
await "a run whose keeper is killed is interrupted" has orphan interrupted
await "and does not go on unwatched" gone "$(cat "$tmp/orphan.started")"

eventually pkill -KILL -P "$daemon" -x ktrigger-launch
ktrigctl job run unseen
await "a launcher that is killed is replaced" grep -q 'launcher died' "$log"
ktrigctl job run unseen 2>/dev/null
await "and jobs go on" has unseen ok 2

for job in skip once all; do
	ktrigctl job pause $job
	await "$job: nothing is left running" idle $job
	is "$job: no slot ran twice" "$(sort "$tmp/$job.ran" | uniq -d)" ""
	ktrigctl job history $job --json >"$tmp/history"
	check "$job: every slot has exactly one record" unbroken $job 50
	sort "$tmp/$job.ran" >"$tmp/ran"
	is "$job: what is ok did run" "$(jq -r 'select(.outcome == "ok").due' \
		"$tmp/history" | sort | comm -23 - "$tmp/ran")" ""
	is "$job: what ran is not said to be missed" "$(jq -r \
		'select(.outcome == "ok" or .outcome == "interrupted").due' \
		"$tmp/history" | sort | comm -13 - "$tmp/ran")" ""
done
stop_daemon
finish
