#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Plugins under ktriggerd: their calls, their failures and their new builds.
# shellcheck disable=SC2317 # await calls the functions
. selftests/plugins/lib.sh

built=$KTRIGGER_BUILD/selftests/plugins
examples=$KTRIGGER_BUILD/examples/plugins
mkdir "$tmp/plugins" "$tmp/elsewhere"
install -m 644 "$built/probe.so" "$built/broken.so" "$examples/counter.so" \
	"$tmp/plugins"
install -m 644 "$built/probe.so" "$tmp/jobs/own.so"
install -m 644 "$built/probe.so" "$tmp/elsewhere/stray.so"
echo text >"$tmp/plugins/text.so"

# job NAME PLUGIN KEY=VALUE...: one that runs only when asked to.
job() {
	printf '[job.%s]\n%s\npluginName=%s\n' "$1" "$never" "$2"
	shift 2
	printf '%s\n' "$@"
}

{
	job count counter step=5 unit=sheep
	job print probe 'do=print'
	job fail probe 'do=fail'
	job crash probe 'do=crash'
	job traced probe 'do=trace'
	job scribble probe 'do=scribble'
	job flood probe 'do=flood'
	job sleep probe 'do=wait' overlap=replace
	job retry probe 'do=fail' retries=1
	job submit probe 'do=submit'
	job no-init probe 'do=fail' in=init
	job typo counter stpe=5
	job broken broken
	job text text
	job stray stray 'do=nothing'
	for name in crash stall end; do
		printf '%s\n' "[job.next-$name]" schedule=probe command=true \
			"schedule.do=$name" schedule.in=next
	done
	printf '%s\n' '[job.both]' schedule=probe schedule.do=nothing \
		pluginName=counter
} >"$tmp/jobs/all"
job own own 'do=nothing' >"$tmp/jobs/own"

export PROBE_SECRET=secret LD_LIBRARY_PATH="$tmp/elsewhere"
# Each of these hosts stops when asked to, and must not be killed while it does.
start_daemon --plugins "$tmp/plugins" --grace 5m --log-level info

# ends JOB OUTCOME REGEX: run it, and look at its record.
ends() {
	ktrigctl job run "$1" >/dev/null 2>&1
	eventually has "$1" "$2"
	like "$1 is $2" "$(records "$1" '.[] | "\(.outcome) \(.detail) \(.output)"' |
		paste -sd' ' -)" \
		"^$2 .*$3"
}

ends count ok ''
ktrigctl job run count >/dev/null
await "a counter lasts from run to run" status_is count '^10 sheep$'
like "the table shows it" "$(ktrigctl job list)" 'plugin counter: 10 sheep'
is "the same object runs inside a client" \
	"$("$examples/client" "$tmp/plugins/counter.so" step=5 unit=sheep |
		grep status | tail -n 1)" "status: 15 sheep"
await "a schedule and an action together" has both ok 3
is "the schedule gives the slots" \
	"$(records both 'all(.due | test("(:..|\\.[02468]0*)Z$"))')" true

ends print ok 'print was due at'
ends fail failed ''
like "the cause is in its output" "$(records fail '.[].output')" 'Input/output'
ends crash failed 'signal 9'
ktrigctl job run crash >/dev/null
await "a new host takes the next run" has crash failed 2
ends traced failed 'signal 9'
ends scribble failed 'descriptor'
ends flood ok ''
check "a flood does not all reach the log" \
	test "$(grep -c 'flood [0-9]' "$log")" -le 1200
ends no-init failed 'init failed: as it was told to'
ends typo failed "no parameter 'stpe'"
check "the log gives the job's file and line" \
	grep -q "jobs/all:$(sed -n '/job.typo/=' "$tmp/jobs/all" | xargs expr 1 +): job typo" "$log"
ends broken failed 'signal 9'
ends text failed 'text.so: it does not load'
cat "$examples/counter.so" >"$tmp/plugins/text.so"
ktrigctl job run text
await "a build that never started is not kept" has text ok
echo text >"$tmp/plugins/text.so"
ends stray failed 'no plugin stray.so'
await "a schedule's crash is shown" status_is next-crash 'signal 9'
await "so is one that does not advance" status_is next-stall 'not later'
is "a schedule may end" "$(listed next-end .next) $(records next-end length)" "null 0"
ends retry failed ''
is "a failed run is retried" "$(records retry '.[].attempts')" 2

ktrigctl job run sleep >/dev/null
eventually grep -q 'sleep: <waiting>' "$log"
ktrigctl job run sleep >/dev/null
await "a run is replaced" has sleep replaced
check "by releasing it" grep -q 'sleep: <released>' "$log"

ends submit ok ''
await "submitted work runs" grep -q 'submit: <work>' "$log"

is "the daemon has loaded no plugin" \
	"$(grep -Ec 'probe|counter|broken' "/proc/$daemon/maps")" 0
await "a host gets none of the daemon's environment" status_is own 'leak=none\?$'

run ktrigctl job plugins --json
is "plugins are listed with their parameters" \
	"$(echo "$out" | jq -c 'select(.name == "counter") |
		[.schedule, .action, (.parameters[] | .name, .default)]')" \
	'[false,true,"step","1","unit","runs"]'
is "bad ones hide no others" \
	"$(echo "$out" | jq -rs 'map("\(.name):\(has("error"))") | join(" ")')" \
	"broken:true counter:false probe:false text:true own:false"

# In place, which would crash a process that had mapped the file itself.
other=$(listed print .status)
old=$(listed own .status)
cat "$built/second.so" >"$tmp/jobs/own.so"
ends own ok '<run>'
is "a new build waits for a reload" "$(listed own .status)" "$old"
ktrigctl job reload >/dev/null 2>&1
await "which picks it up" status_is own '^second '
check "after stopping the old one" grep -q 'own: <after_stop>' "$log"
is "other files' jobs keep their hosts" \
	"$(listed print .status) $(listed count .status)" "$other 10 sheep"

job own own 'do=wait' "for=$tmp/go" >"$tmp/jobs/own"
old=$(listed own .status)
ktrigctl job reload >/dev/null 2>&1
replaced() {
	[ "$(listed own .status)" != "$old" ] && status_is own pid=
}
await "a change to the job starts a new host" replaced
ktrigctl job run own >/dev/null
eventually grep -q 'own: <waiting>' "$log"
old=$(listed own .status)
cat "$built/probe.so" >"$tmp/jobs/own.so"
ktrigctl job reload >/dev/null 2>&1
is "a reload leaves a run that is going" \
	"$(listed own '"\(.running) \(.status)"')" "1 $old"
touch "$tmp/go"
await "which ends well" has own ok 2
await "and then the new build starts" status_is own '^first '

# refused WHAT REGEX: a reload says so, and leaves the file's jobs as they were.
refused() {
	run ktrigctl job reload
	like "a reload refuses $1" "$status $err" "jobs/own:[0-9]+: error: job own: .*$2"
	is "and keeps the last good version" \
		"$(listed own .status), $(listed later .name)" "$old, "
}

old=$(listed own .status)
printf '[job.later]\n%s\ncommand=true\n' "$never" >>"$tmp/jobs/own"
rm "$tmp/jobs/own.so"
refused "a plugin that is missing" 'no plugin own.so'
echo text >"$tmp/jobs/own.so"
refused "one that does not load" 'it does not load'
cat "$built/broken.so" >"$tmp/jobs/own.so"
refused "one that crashes as it loads" 'signal 9'
cat "$examples/counter.so" >"$tmp/jobs/own.so"
refused "one that lacks a parameter" "no parameter 'do'"
ktrigctl job run own
await "the old build still runs" has own ok 3
kill -KILL "$(host_of own)"
eventually status_is own 'signal 9'
ktrigctl job run own
await "even in a new host" has own ok 4

# started N: just so many of the job's hosts have started.
started() {
	[ "$(grep -c 'own: <init>' "$log")" = "$1" ]
}

inits=$(grep -c 'own: <init>' "$log")
cat "$built/second.so" >"$tmp/jobs/own.so"
kill -HUP "$daemon"
run ktrigctl job reload
is "a trial checks parameters, and calls no hook" \
	"$(echo "$err" | grep -Eo 'job (typo|no-init)')" 'job typo'
is "a good build lets the file in" "$(listed later .name)" later
await "and takes over" status_is own '^second '
await "in one new host, for both reloads" started $((inits + 1))

# The daemon is stopped in the midst of a trial, with another reload waiting.
cat "$built/stuck.so" >"$tmp/jobs/own.so"
kill -HUP "$daemon"
ktrigctl job reload >/dev/null 2>&1 &
ktrigctl job run own
await "a build that hangs as it loads holds up no run" has own ok 5
stop_daemon
wait
cat "$built/probe.so" >"$tmp/jobs/own.so"
is "shutdown releases work between the hooks" \
	"$(sed -n 's/.*submit: \(<.*>\)$/\1/p' "$log" | tr -d '\n')" \
	"<init><before_start><after_start><work><before_stop><released><after_stop><exit>"

job hang probe 'do=hang' timeout=200ms >"$tmp/jobs/all"
start_daemon --plugins "$tmp/plugins" --grace 100ms
ends hang timeout ''
stop_daemon

job stuck probe 'do=hang' in=init >"$tmp/jobs/all"
start_daemon --plugins "$tmp/plugins"
eventually status_is stuck pid=
host=$(host_of stuck)
kill_daemon
dead() {
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}
await "a hung host dies with the daemon" dead "$host"
finish
