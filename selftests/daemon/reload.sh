#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Reloading is atomic for each file, and disturbs nothing else.
. selftests/daemon/lib.sh

job() {
	printf '[job.%s]\n%s\ncommand = %s\n' "$1" "${3:-$never}" "$2"
}

{ job a 'echo one'; job long "$(blocker long)"; } >"$tmp/jobs/a.conf"
job b true 'every = 1h' >"$tmp/jobs/b.conf"
{ job good true; job bad true 'cron = 61 * * * *'; } >"$tmp/jobs/c.conf"
start_daemon
is "at start a bad job disables no other" "$(names)" "a b good long"
like "and has its place logged" "$(cat "$log")" 'c.conf:5: .*61'

next=$(listed b .next)
ktrigctl job run a
ktrigctl job run long
ktrigctl job pause a
eventually has a ok
eventually lines "$tmp/long.started" 1

{ job a 'echo two'; job new true; job oops true 'every = x'; } >"$tmp/jobs/a.conf"
job c true >"$tmp/jobs/c.conf"
run ktrigctl job reload
like "a reload with errors fails, and names the line" "$status $err" \
	'^1 .*a.conf:8: '
is "that file keeps its last good version, and another changes" "$(names)" \
	"a b c long"
is "in every part" "$(listed a .command)" "echo one"

job a 'echo two' >"$tmp/jobs/a.conf"
check "a good reload succeeds" ktrigctl job reload
is "and takes effect" "$(names) $(listed a .command)" "a b c echo two"
is "history and the pause survive" "$(listed a '[.state, .recent]')" \
	'["paused",["ok"]]'
is "an untouched job keeps its next slot" "$(listed b .next)" "$next"

job long "$(blocker long)" >"$tmp/jobs/long.conf"
ktrigctl job reload
run ktrigctl job run long
is "a job that left and came back is still running" "$status" 1
touch "$tmp/long.go"
await "and finishes" has long ok

{ job b false; job extra true; } >"$tmp/jobs/0.conf"
run ktrigctl job reload
like "a name that is taken is an error" "$err" \
	'0.conf:.*already defined at .*b.conf'
is "for the newcomer's whole file" "$(names) $(listed b .command)" \
	"a b c long true"
rm "$tmp/jobs/b.conf"
check "a job can move between files" ktrigctl job reload
is "in one reload" "$(listed b .command)" false

ktrigctl job add added --every 1h -- true >/dev/null
job added false >"$tmp/jobs/added.conf"
run ktrigctl job reload
like "a file cannot take an added job's name" "$err" 'was added with ktrigctl'
run ktrigctl job remove a
like "and a file's job cannot be removed" "$status $err" '^1 .*a.conf'

job everywhere true "$(printf 'every = 1h\ncluster = true')" >"$tmp/jobs/added.conf"
run ktrigctl job reload
like "a cluster job is refused outside a cluster" "$status $err" '^1 .*cluster'

job hup true >"$tmp/jobs/added.conf"
kill -HUP "$daemon"
await "SIGHUP reloads" ktrigctl job run hup 2>/dev/null

# A listing that is not read keeps jobs in memory after the store drops them.
seq 1000 5999 | sed "s/.*/[job.j&]\n$never\ncommand = true/" >"$tmp/many.conf"
cp "$tmp/many.conf" "$tmp/jobs"
ktrigctl job reload
ktrigctl job list --json | { read -r _ && sh -c "$(blocker reader)"; } &
eventually lines "$tmp/reader.started" 1
rm "$tmp/jobs/many.conf"
ktrigctl job reload
mv "$tmp/many.conf" "$tmp/jobs"
ktrigctl job reload
check "a job that was forgotten can come back and run" ktrigctl job run j4900
touch "$tmp/reader.go"
wait $!
rm "$tmp/jobs/many.conf"
ktrigctl job reload

before=$(names)
mv "$tmp/jobs" "$tmp/unmounted"
run ktrigctl job reload
is "a folder that is missing keeps its jobs" "$status $(names)" "1 $before"
mv "$tmp/unmounted" "$tmp/jobs"
stop_daemon

job a true 'every = x' >"$tmp/jobs/a.conf"
start_daemon
is "a job that a restart found spoilt is listed" "$(listed a .state)" invalid
like "with its history, and why it has no more" \
	"$(ktrigctl job history a | tr '\n' ' ')" 'not loaded from its file.* ok '
run ktrigctl job list
like "the list says that files had errors" "$status $err" '^0 .*had errors'
job a true >"$tmp/jobs/a.conf"
ktrigctl job reload
run ktrigctl job list
is "until they are mended" "$err$(listed a .state)" paused
stop_daemon

# A change to a zone's rules moves the next slot, with no reload.
mkdir -p "$tmp/zones/Test"
cp /usr/share/zoneinfo/Asia/Tokyo "$tmp/zones/Test/Town"
job town true "$(printf 'cron = 0 12 1 1 *\nzone = Test/Town')" >"$tmp/jobs/a.conf"
TZDIR=$tmp/zones start_daemon
like "a job follows its zone" "$(listed town .next)" T03:00:00Z
cp /usr/share/zoneinfo/Asia/Dubai "$tmp/zones/Test/Town.new"
mv "$tmp/zones/Test/Town.new" "$tmp/zones/Test/Town"
moved() {
	listed town .next | grep -q T08:00:00Z
}
await "and an update of it" moved
stop_daemon
finish
