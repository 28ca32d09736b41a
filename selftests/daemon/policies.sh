#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Overlap, timeouts, retries, jitter, pauses, and what a command is given.
. selftests/daemon/lib.sh

for policy in skip queue replace allow; do
	cat <<EOF
[job.$policy]
$never
overlap = $policy
command = $(blocker $policy)
EOF
done >"$tmp/jobs/overlap.conf"
cat >"$tmp/jobs/rest.conf" <<EOF
[job.piles]
every = 200ms
command = $(blocker piles)
[job.stubborn]
$never
command = trap '' TERM; setsid sh -c '$(blocker stray)' & $(blocker stubborn)
[job.slow]
$never
timeout = 300ms
retries = 1
command = exec sleep 600
[job.flaky]
$never
retries = 5
command = [ -e $tmp/tried ] || { touch $tmp/tried; exit 1; }
[job.broken]
$never
command = seq 5000; printf 'bad \\377\\000 \\033[2Jbytes\\n' >&2; exit 3
[job.leaver]
$never
command = ($(blocker leaver); echo late; touch $tmp/survived) & echo early
[job.shown]
$never
command = env | sort; pwd; umask; ls /proc/self/fd | xargs; exec grep ^Sig[BI] /proc/self/status
[job.jittery]
$never
jitter = 1h
command = true
[job.shifted]
every = 300ms
jitter = 1s
command = true
[job.stranger]
$never
user = no-such-user
command = true
EOF
[ "$(id -u)" = 0 ] || sed -i /no-such-user/d "$tmp/jobs/rest.conf"
SECRET=1 start_daemon --grace 1m 9<"$0"

for job in skip queue replace allow slow flaky broken leaver shown; do
	ktrigctl job run $job
done
for job in skip queue replace allow; do
	eventually lines "$tmp/$job.started" 1
done

run ktrigctl job run skip
is "skip: a run by hand is refused" "$status" 1
ktrigctl job run queue
ktrigctl job run queue 2>/dev/null
ktrigctl job run replace
ktrigctl job run allow
await "allow: two run at once" lines "$tmp/allow.started" 2
await "replace: the second starts" lines "$tmp/replace.started" 2
check "replace: the first is gone by then" \
	gone "$(head -n 1 "$tmp/replace.started")"
is "queue: the second waits" \
	"$(wc -l <"$tmp/queue.started") $(records queue '.[1].detail')" \
	"1 waiting for the last run"
for job in skip queue replace allow; do
	touch "$tmp/$job.go"
done
for case in skip:ok,overlap queue:ok,ok,overlap replace:replaced,ok allow:ok,ok; do
	await "$case" holds "${case%:*}" \
		"map(.outcome) | join(\",\") == \"${case#*:}\""
done

eventually lines "$tmp/piles.started" 1
await "slots that find a job running are recorded" has piles overlap 3
is "and none of them starts" "$(wc -l <"$tmp/piles.started")" 1
touch "$tmp/piles.go"
ktrigctl job pause piles
await "a paused job's slots are recorded" has piles paused 2
eventually idle piles
started=$(records piles 'map(select(.attempts)) | length')
await "and go on being" holds piles \
	".[$(records piles length):] | map(select(.outcome == \"paused\")) | length > 1"
is "while none starts" "$(records piles 'map(select(.attempts)) | length')" \
	"$started"
ktrigctl job resume piles
await "it runs again once resumed" has piles ok $((started + 1))
ktrigctl job pause piles

await "a timeout is per attempt" holds slow \
	'.[0] | .outcome == "timeout" and .attempts == 2 and .signal == 15'
await "a retry that works ends the retries" holds flaky \
	'.[0] | .outcome == "ok" and .attempts == 2'

await "a failure keeps its status" holds broken '.[0].exit_status == 3'
is "and the end of its output" "$(records broken '.[0].output | length')" 4096
run ktrigctl job history broken
like "which history shows, made safe" "$out" \
	'failed .*exit status 3: bad \?\? \\x1b\[2Jbytes'

await "a run ends with its command" has leaver ok
touch "$tmp/leaver.go"
await "and what it left behind can still print" test -e "$tmp/survived"

await "a command runs" has shown ok
shown=$(records shown '.[0].output')
is "with a clean environment" \
	"$(echo "$shown" | sed -n 's/=.*//p' | grep -Ev '^(PWD|SHLVL|_)$' | xargs)" \
	"HOME KTRIGGER_DUE KTRIGGER_JOB KTRIGGER_MISSED LOGNAME PATH SHELL"
like "the time of its slot" "$shown" "^KTRIGGER_DUE=$(records shown '.[0].due')$"
like "no stray descriptors" "$shown" '^0 1 2 3$'
# posix_spawn() leaves the C library's own two ignored.
is "and no signal blocked or ignored" \
	"$(echo "$shown" | grep -Ec '^Sig(Blk|Ign):.0+(180000000)?$')" 2

if [ "$(id -u)" = 0 ]; then
	ktrigctl job run stranger
	await "a missing user is on record" holds stranger \
		'.[0].detail == "there is no user no-such-user"'
fi

await "a job with jitter runs" has shifted ok
is "no sooner than its jitter allows" "$(records shifted "
	def ns: ((.[:19] + \"Z\" | fromdate) - $(date +%s)) * 1e9 +
		(.[20:29] | tonumber? // 0);
	map(select(.started) | (.started | ns) - (.due | ns)) |
	min >= $(listed shifted .jitter_ns)")" true
jitter=$(listed jittery .jitter_ns)
stop_daemon

# Only now is the grace short: what is held up for that long dies of KILL.
start_daemon --grace 500ms
ktrigctl job run stubborn
eventually lines "$tmp/stray.started" 1
eventually lines "$tmp/stubborn.started" 1
stop_daemon
check "shutdown kills what ignores TERM" gone "$(cat "$tmp/stubborn.started")"
check "even in another session" gone "$(cat "$tmp/stray.started")"

start_daemon
is "and records that" "$(records stubborn '.[] | [.outcome, .signal]')" \
	'["interrupted",9]'
is "jitter is the same after a restart" "$(listed jittery .jitter_ns)" "$jitter"
is "and so is a pause" "$(listed piles .state)" paused
stop_daemon
finish
