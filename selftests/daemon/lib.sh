# SPDX-License-Identifier: GPL-2.0 OR MIT
# A ktriggerd of the test's own, in $tmp, and ways to ask about it.
# shellcheck shell=sh
. selftests/tap.sh

umask 022
mkdir "$tmp/jobs"
export KTRIGGER_SOCKET="$tmp/socket"
unset NOTIFY_SOCKET JOURNAL_STREAM
state=$tmp/state
log=$tmp/log
daemon=

# The build with sanitizers, where the test has been given it.
ktriggerd=$KTRIGGER_BUILD/selftests/daemon/ktriggerd
[ -x "$ktriggerd" ] || ktriggerd=ktriggerd

answers() {
	ktrigctl job list >/dev/null 2>&1
}

# spawn_daemon [OPTION]...: sets $daemon to its pid.
spawn_daemon() {
	"$ktriggerd" --jobs "$tmp/jobs" --state "$state" "$@" 2>>"$log" &
	daemon=$!
}

# shellcheck disable=SC2120 # the options are optional
start_daemon() {
	spawn_daemon "$@"
	eventually answers || fail "the daemon starts" "$(cat "$log")"
}

# stop_daemon: fails if it leaked, or did not end well.
stop_daemon() {
	kill "$daemon"
	if wait "$daemon" && ! grep -Eq 'Sanitizer|runtime error' "$log"; then
		pass "the daemon ends cleanly"
	else
		fail "the daemon ends cleanly" "$(tail -n 60 "$log")"
	fi
	daemon=
}

kill_daemon() {
	kill -KILL "$daemon" || fail "the daemon lives until it is killed" "$(tail "$log")"
	wait "$daemon" 2>/dev/null
	daemon=
}

cleanup() {
	[ -z "$daemon" ] || { kill "$daemon" && wait "$daemon"; }
}

# as UID COMMAND...
as() {
	as_uid=$1
	shift
	setpriv --reuid "$as_uid" --regid "$as_uid" --clear-groups "$@"
}

# talk [UID]: send the standard input to the socket, and print the answers.
# shellcheck disable=SC2120 # the uid is optional
talk() {
	${1:+as "$1"} socat -t 60 - "UNIX-CONNECT:$KTRIGGER_SOCKET" 2>/dev/null
}

# records JOB FILTER: jq's FILTER on the array of the job's records.
records() {
	ktrigctl job history "$1" --json | jq -crs "$2"
}

# holds JOB FILTER: FILTER is true of them.
holds() {
	[ "$(records "$@")" = true ]
}

# has JOB OUTCOME [N]: at least N records, or one, have that outcome.
has() {
	holds "$1" "map(select(.outcome == \"$2\")) | length >= ${3:-1}"
}

# unbroken JOB MILLISECONDS: its slots each have one record, in order.
unbroken() {
	holds "$1" "[.[] | range(.due | $milliseconds;
		(.last // .due | $milliseconds) + 1; $2)] |
		length > 5 and . == [range(first; last + 1; $2)]"
}
milliseconds='(.[:19] + "Z" | fromdate) * 1000 + (.[20:23] | tonumber? // 0)'

# clock_ms: the time, as $milliseconds gives it.
clock_ms() {
	date +%s%3N
}

# idle JOB: none of its runs is going, or waiting to.
idle() {
	holds "$1" 'all(.outcome != "running")'
}

# await NAME COMMAND...: a test that the command comes to succeed.
await() {
	await_name=$1
	shift
	if eventually "$@"; then
		pass "$await_name"
	else
		fail "$await_name" "never held: $*" "$(tail -n 20 "$log")"
	fi
}

# listed JOB FILTER: jq's FILTER on the job's line of the list.
listed() {
	ktrigctl job list --json | jq -cr "select(.name == \"$1\") | $2"
}

names() {
	ktrigctl job list --json | jq -rs 'map(.name) | join(" ")'
}

# lines FILE N: the file has at least N lines.
lines() {
	[ -e "$1" ] && [ "$(wc -l <"$1")" -ge "$2" ]
}

gone() {
	! kill -0 "$1" 2>/dev/null
}

# blocker NAME: a command that logs its pid to $tmp/NAME.started, and goes on
# until $tmp/NAME.go exists or the test is over.
blocker() {
	echo "echo \$\$ >>$tmp/$1.started;" \
		"while [ -d $tmp ] && [ ! -e $tmp/$1.go ]; do sleep 0.1; done"
}

# For a job that runs only when asked to.
# shellcheck disable=SC2034 # the tests read it
never='at = 2200-01-01T00:00:00Z'
