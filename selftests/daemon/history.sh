#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Slots that were missed or late, catch-up, @reboot, retention, and adding jobs.
. selftests/daemon/lib.sh

# No daily slot may come while the test runs.
hour=$(date -ud '12 hours' +%H)

for policy in skip once all; do
	cat <<EOF
[job.$policy]
every = 100ms
at = 2020-01-01T00:00:00Z
catchup = $policy
command = echo \$KTRIGGER_DUE \$KTRIGGER_MISSED >>$tmp/$policy.ran
[job.long-$policy]
cron = 0 $hour * * *
zone = UTC
catchup = $policy
command = echo \$KTRIGGER_DUE \$KTRIGGER_MISSED >>$tmp/long-$policy.ran
EOF
done >"$tmp/jobs/catchup.conf"
cat >"$tmp/jobs/rest.conf" <<EOF
[job.recent]
cron = 0 $hour * * *
zone = UTC
catchup = all
catchup_within = 3d
command = true
[job.halted]
cron = 0 $hour * * *
zone = UTC
catchup = all
command = $(blocker halted)
[job.boot]
cron = @reboot
command = true
[job.stale]
at = 2020-01-01T00:00:00Z
catchup = once
command = true
EOF

sql() {
	sqlite3 "$state/state.db" "$1"
}

# caught_up JOB TIME: none of its last 100 slots up to then was missed.
caught_up() {
	holds "$1" "map(select(.missed).last | $milliseconds) | all(. <= $2 - 100 * 100)"
}

start_daemon
await "@reboot runs" has boot ok
await "a job runs" has all ok
check "catch-up does not predate it" holds all '.[0].due > "2021"'
is "nor does a time that had passed" "$(records stale 'map(.outcome)')" '["missed"]'

kill -STOP "$daemon"
sleep 0.5
stall_end=$(clock_ms)
kill -CONT "$daemon"
await "slots go on after a stall" holds skip \
	"any(.outcome == \"ok\" and (.due | $milliseconds) > $stall_end)"
check "and those that were only late are not missed" caught_up skip "$(clock_ms)"

ktrigctl job add added --every 1h -- printf '%s|' 'a b' '*' ';' >/dev/null
run ktrigctl job add added --every 1h -- true
is "a name cannot be added twice" "$status" 1
run ktrigctl job add bad --every 1h --set overlap=never -- true
is "a bad key is a bad value" "$status" 2
ktrigctl job add overdue --at 2020-01-01T00:00:00Z -- true >/dev/null
await "a past time that is added runs at once" has overdue ok
TZ=Asia/Tokyo ktrigctl job add zoned --cron '0 9 * * *' -- true >/dev/null
like "cron is meant in the client's zone" "$(listed zoned .next)" T00:00:00Z
ktrigctl job add set-zone --cron '0 9 * * *' --set zone=Asia/Dubai -- true >/dev/null
like "unless one is set" "$(listed set-zone .next)" T05:00:00Z
stop_daemon

# As if the daemon had been down for 200 days.
sql "UPDATE jobs SET accounted = accounted - 200 * 86400000000000
	WHERE name LIKE 'long-%' OR name IN ('recent', 'halted')"
sleep 0.5
start_daemon
check "a short stretch is missed" has skip missed
check "unless all are caught up" caught_up all "$(clock_ms)"
await "skip: a stretch is one record" holds long-skip \
	'map([.outcome, .missed, .detail]) ==
	[["missed", 200, "ktriggerd was not running"]]'
await "once: the last slot runs" holds long-once \
	'map([.outcome, .missed]) == [["missed", 199], ["ok", null]]'
like "and is told of the others" "$(cat "$tmp/long-once.ran")" "T$hour:00:00Z 199$"
await "all: up to a hundred run" has long-all ok 100
is "after the rest were missed" "$(records long-all '.[0].missed')" 100
check "in order" sort -cu "$tmp/long-all.ran"
await "catchup_within bounds their age" holds recent \
	'map(.missed // .outcome) == [197, "ok", "ok", "ok"]'
ktrigctl job pause halted
touch "$tmp/halted.go"
await "a pause ends a catch-up" has halted paused 99
is "after the run that had begun" "$(wc -l <"$tmp/halted.started")" 1
like "history says why" "$(ktrigctl job history long-skip)" \
	'missed +ktriggerd was not running; 200 slots, up to'
like "and folds what is alike" "$(ktrigctl job history long-all)" 'ok +95 slots'
like "the list has a strip" "$(ktrigctl job list)" '^recent .* M\.\.\. +ok '

is "@reboot ran once" "$(records boot length)" 1
is "as did the one-off job" "$(records overdue length)" 1
ktrigctl job run added
await "an added job survives, with its arguments as they were" holds added \
	'.[0].output == "a b|*|;|"'
ktrigctl job remove added
run ktrigctl job history added
is "a job that was removed is not found" "$status" 1
stop_daemon

sql "UPDATE jobs SET boot = 1 WHERE name = 'boot'"
start_daemon --history 5
await "@reboot runs after the next boot" has boot ok 2
await "history is pruned" holds all 'length <= 6'
stop_daemon

# As a step back of the clock would, bring pruned slots round again.
sql "UPDATE jobs SET accounted = origin WHERE name = 'all'"
ran=$(wc -l <"$tmp/all.ran")
start_daemon --history 5
await "the job goes on" lines "$tmp/all.ran" $((ran + 5))
is "and no pruned slot runs again" \
	"$(cut -d ' ' -f 1 "$tmp/all.ran" | sort | uniq -d)" ""
check "the removed job stays away" test -z "$(listed added .)"

run "$ktriggerd" --state "$state" --socket "$tmp/other"
like "a second daemon is kept out of the folder" "$status $err" '^1 .*locked'
run "$ktriggerd" --state "$tmp/other-state"
like "and off the socket" "$status $err" '^1 .*is in use'
stop_daemon

# A user has 100 jobs, two of them long in history, and one of those is gone.
sql "WITH RECURSIVE n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 100)
	INSERT INTO jobs SELECT 1000 + i, 54321, 'j' || i, i != 2, 0, 0, 0,
		iif(i IN (2, 9), 1000, 0), 0 FROM n;
	INSERT INTO definitions SELECT id, json_object('keys',
		json_object('at', '2200-01-01T00:00:00Z', 'command', ':'))
		FROM jobs WHERE owner = 54321 AND schedule;
	WITH RECURSIVE n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 1000)
	INSERT INTO records (job, slot, due, manual, outcome)
		SELECT id, i, i, 0, 'ok' FROM jobs, n WHERE id IN (1002, 1009)"
start_daemon
await "a user's jobs share a bound on their records" holds 54321/j9 \
	'length == 500 and .[-1].due == "1970-01-01T00:00:00.000001000Z"'
ktrigctl job run 54321/j3
await "the log says whose job it is" grep -q ': 54321/j3: .*failed' "$log"
stop_daemon
is "the bound holds for a job that is gone" \
	"$(sql 'SELECT count(*) FROM records WHERE job = 1002')" 500

sql "PRAGMA user_version = 99"
JOURNAL_STREAM=1:1 run "$ktriggerd" --state "$state"
like "a later schema is refused" "$status $err" '^1 ktriggerd: error: .*schema version 99'
check "before a client could reach it" \
	test ! -e "$KTRIGGER_SOCKET"
chmod 777 "$state"
run "$ktriggerd" --state "$state"
like "and so is a folder that others can write" "$status $err" '^1 .*others can'
finish
