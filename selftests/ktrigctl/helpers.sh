# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the tests of ktrigctl share.
# shellcheck shell=sh
. selftests/tap.sh

export TZ=UTC LC_ALL=C
unset NO_COLOR KTRIGGER_ENGINE

# refused NAME STATUS REGEX COMMAND...: it fails so, and prints no output.
refused() {
	name=$1 wanted=$2 message=$3
	shift 3
	run "$@"
	if [ "$status:$out" = "$wanted:" ]; then
		like "$name" "$err" "$message"
	else
		fail "$name" "status: $status, not $wanted" "$out" "$err"
	fi
}

# values KEY: that key of each JSON line of the input, on one line.
values() {
	sed -n 's/.*"'"$1"'":"\{0,1\}\([^",}]*\).*/\1/p' | paste -sd ' '
}

# value KEY ARGUMENT...: the same, of what ktrigctl prints for the arguments.
value() {
	key=$1
	shift
	ktrigctl --json "$@" | values "$key"
}

# counter_is SCHEDULE KEY N
counter_is() {
	[ "$(value "$2" status "$1")" = "$3" ]
}

# The seconds since 1970. busybox's date reads the coarse clock, which lags.
seconds_now() {
	bash -c 'echo "${EPOCHREALTIME%[.,]*}"'
}

# as USER COMMAND...
as() {
	user=$1
	shift
	setpriv --reuid "$user" --regid "$user" --init-groups "$@"
}

# on_terminal LINE: what a shell line shows on a terminal.
on_terminal() {
	TERM=xterm SHELL=/bin/sh script -qec "$1" /dev/null </dev/null
}

# signal_at CALL N COMMAND...: it gets TERM at its Nth such call on the device.
signal_at() {
	injection=$1:signal=TERM:when=$2
	shift 2
	strace -o /dev/null -P /dev/ktrigger -e "inject=$injection" "$@"
}

# overdue N: a file of N past times in order, with the cookies 1 to N.
overdue() {
	seq "$1" | sed 's/.*/@&	&/'
}

start_daemon() {
	export KTRIGGER_SOCKET="$tmp/socket"
	ktriggerd --state "$tmp/state" --socket "$KTRIGGER_SOCKET" 2>"$tmp/log" &
	daemon=$!
	eventually ktrigctl job list >/dev/null 2>&1
}

stop_daemon() {
	kill "$daemon"
	wait "$daemon"
}

destroy_all() {
	for left in $(ktrigctl list | awk 'NR > 1 { print $1 }'); do
		ktrigctl destroy "$left"
	done
}
