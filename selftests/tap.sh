# SPDX-License-Identifier: GPL-2.0 OR MIT
# TAP for shell tests, under bash, dash or busybox. $tmp is a scratch folder.
# A test that defines cleanup() has it called however the test ends.
# shellcheck shell=sh

tap_count=0
tap_failed=0
tmp=$(mktemp -d)

cleanup() { :; }
trap 'cleanup; rm -rf "$tmp"' EXIT
trap 'exit 1' HUP INT TERM

# note TEXT...: comments, a line each.
note() {
	printf '%s\n' "$@" | sed 's/^/# /'
}

# pass NAME
pass() {
	tap_count=$((tap_count + 1))
	printf 'ok %d %s\n' "$tap_count" "$1"
}

# fail NAME [DETAIL]...
fail() {
	tap_count=$((tap_count + 1))
	tap_failed=$((tap_failed + 1))
	printf 'not ok %d %s\n' "$tap_count" "$1"
	shift
	[ $# = 0 ] || note "$@"
	return 1
}

# check NAME COMMAND...: the command succeeds.
check() {
	tap_name=$1
	shift
	if "$@"; then
		pass "$tap_name"
	else
		fail "$tap_name" "failed: $*"
	fi
}

# is NAME GOT WANTED
is() {
	if [ "$2" = "$3" ]; then
		pass "$1"
	else
		fail "$1" "got:    $2" "wanted: $3"
	fi
}

# like NAME GOT REGEX: some line matches the extended regular expression.
like() {
	if printf '%s\n' "$2" | grep -Eq -- "$3"; then
		pass "$1"
	else
		fail "$1" "got:    $2" "wanted: /$3/"
	fi
}

# run COMMAND...: sets $status, $out and $err.
# shellcheck disable=SC2034 # the test reads them
run() {
	status=0
	"$@" >"$tmp/.out" 2>"$tmp/.err" || status=$?
	out=$(cat "$tmp/.out")
	err=$(cat "$tmp/.err")
}

# eventually COMMAND...: retries until it succeeds, for a minute or more.
eventually() {
	tap_tries=600
	until "$@"; do
		tap_tries=$((tap_tries - 1))
		[ "$tap_tries" -gt 0 ] || return 1
		sleep 0.1
	done
}

# finish: prints the plan and exits. A test that never gets here fails.
finish() {
	echo "1..$tap_count"
	exit $((tap_failed > 0))
}
