#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Nodes that share jobs: who runs a slot, what each knows of it, and pruning.
. selftests/cluster/lib.sh

# shown LANGUAGE: the guide's block of that kind.
shown() {
	selftests/docs/shown docs/cluster.md "$1"
}

start_database
shown sql | while read -r statement; do
	sql "$statement"
done
shown ini >"$tmp/jobs/guide.conf"
tick tick 200ms 'overlap = allow' >"$tmp/jobs/tick.conf"
conninfo=$(shown sh | sed "s|.* --cluster 'host=db\(.*\)'|host=$tmp/postgres\1|")
conninfo="$conninfo password=hunter2 connect_timeout=30"
spawn_node a
start_node b
await "two nodes make the tables, and join" connected 2
is "with no error" "$(grep -h error: "$tmp/a/log" "$tmp/b/log")" ""
is "a password leaves the command line" "$(grep -c hunter2 "/proc/$daemon/cmdline")" 0
eventually grep -q joined "$tmp/a/log"
eventually grep -q joined "$tmp/b/log"
a=$(name_of a) b=$(name_of b)
is "the guide's job loads" "$(listed invoices .cluster)" true
rm "$tmp/jobs/guide.conf"
check "nodes on one host have names of their own" test "$a" != "$b"

ktrigctl job pause tick
paused=$(records tick length)
await "a paused node shows where its slots ran" holds tick ".[$paused:] |
	map(select(.outcome == \"elsewhere\" and .node == \"$a\")) | length > 2"
like "in words too" "$(ktrigctl job history tick)" "elsewhere +on $a"
stop_node b
eventually lines "$tmp/tick.ran" $(($(wc -l <"$tmp/tick.ran") + 3))
on a
ktrigctl job pause tick
paused=$(records tick length)
eventually holds tick "length > $paused + 3"
ktrigctl job resume tick
eventually lines "$tmp/tick.ran" $(($(wc -l <"$tmp/tick.ran") + 3))
last=$(sort "$tmp/tick.ran" | tail -n 1)
start_node b
await "so does a node that was down" holds tick \
	"any(.due == \"$last\" and .node == \"$a\")"
check "but for the slots that nobody ran" holds tick \
	'any(.outcome == "missed" and .missed > 1)'
check "and each slot has one record, in order" unbroken tick 200
is "a node keeps its name" "$(name_of b)" "$b"

ktrigctl job resume tick
on a
ktrigctl job pause tick
await "the other node takes over" holds tick "any(.node == \"$b\" and .due > \"$last\")"
ktrigctl job resume tick

# A copy of a state folder has the same id, and must not share its wins.
stop_node b
mkdir "$tmp/copy"
cp -a "$tmp/b/state" "$tmp/copy"
start_node b
start_node copy
on a
ktrigctl job pause tick
eventually lines "$tmp/tick.ran" $(($(wc -l <"$tmp/tick.ran") + 8))
stop_node copy
is "no slot ran twice, even beside a copy of a node" "$(twice tick)" ""

both() {
	on a && "$@" && on b && "$@"
}

cat >"$tmp/jobs/tick.conf" <<EOF
[job.long]
every = 200ms
cluster = true
command = $(blocker long)
$(tick café% 200ms)
$(tick shifted 200ms 'jitter = 2s')
EOF
on a
ktrigctl job reload
eventually lines "$tmp/long.started" 1
on b
ktrigctl job reload
await "a job that runs on one node does not start on another" holds long \
	"map(select(.detail == \"the last run was still going on $a\")) | length > 2"
is "or anywhere" "$(wc -l <"$tmp/long.started")" 1
on a
ktrigctl job pause long
touch "$tmp/long.go"
on b
await "until that run is over" has long ok
await "a name need not be ASCII" lines "$tmp/café%.ran" 1

on a
ktrigctl job pause shifted
on b
await "a job with jitter runs" has shifted ok
is "no sooner than its jitter allows" "$(records shifted "
	map(select(.started) | (.started | $milliseconds) - (.due | $milliseconds)) |
	(min + 1) * 1e6 >= $(listed shifted .jitter_ns)")" true
rm "$tmp/jobs/tick.conf"
both ktrigctl job reload

add_slot late "@$(date +%s)" --set jitter=1000d
await "jitter comes after the claim" holds late \
	".[0] | .node == \"$b\" and .detail == \"waiting out its jitter\""
ktrigctl job remove late

# disagree JOB NODES
disagree() {
	[ "$(listed "$1" '.disagree // [] | join(" ")')" = "$2" ]
}
{ tick same 24h; tick differs 24h; tick forgot 24h; } >"$tmp/a/jobs/own.conf"
{ tick same 24h; tick differs 24h 'retries = 1'; tick forgot 24h | grep -v ^cluster; } \
	>"$tmp/b/jobs/own.conf"
both ktrigctl job reload
await "a node sees who disagrees with it" disagree differs "$a"
on a
await "and so does the other" disagree differs "$b"
check "also about being in the cluster" disagree forgot "$b"
check "but not where they agree" disagree same ""
like "the list says so" "$(ktrigctl job list)" "^differs .*defined differently on $b"
cp "$tmp/b/jobs/own.conf" "$tmp/a/jobs"
ktrigctl job reload
on b
await "until they agree" disagree differs ""

old=@$(($(date +%s) - 8 * 86400)) young=@$(($(date +%s) - 6 * 86400))
add_slot old "$old"
add_slot young "$young"
eventually has old ok
eventually has young ok
sql "INSERT INTO ktrigger_jobs VALUES ('many');
	INSERT INTO ktrigger_slots SELECT 'many', generate_series(1, 12000) * 1e9, 1, '', 1"
start_node c
await "slots go after a week" sql_holds \
	"SELECT count(*) = 0 FROM ktrigger_slots WHERE job ~ '/old$|^many$'"
add_slot old "$old"
add_slot young "$young"
await "and cannot be claimed again" has old unclaimed
await "while younger ones are known" holds young ".[0].node == \"$b\""
add_slot fresh "$old"
await "and other jobs' old slots still run" has fresh ok
is "each ran once" "$(cat "$tmp/old.ran" "$tmp/young.ran" | wc -l)" 2

# As if the node had been down for 2,500 minutes, in which others ran all but one.
tick often 1m >"$tmp/c/jobs/own.conf"
ktrigctl job reload
stop_node c
since=$(($(date +%s) / 60 * 60))
sqlite3 "$state/state.db" "UPDATE jobs SET origin = 0,
	accounted = ($since - 2500 * 60) * 1000000000 - 1 WHERE name = 'often';
	DELETE FROM records"
sql "INSERT INTO ktrigger_slots SELECT '$(id -un)/often',
	($since - minute * 60) * 1e9, 1, 'other', 1
	FROM generate_series(1, 2500) AS minute WHERE minute <> 1500
	ON CONFLICT DO NOTHING"
start_node c --history 5000
await "a long absence is filled in" has often elsewhere 2499
check "in order" unbroken often 60000

for node in a b c; do
	stop_node $node
done
finish
