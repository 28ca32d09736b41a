#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Triggers belong to their user, and count against that user's limits.
. selftests/daemon/lib.sh

# ask UID REQUEST...: the code of each answer.
ask() {
	uid=$1
	shift
	printf '%s\n' "$@" | talk "$uid" |
		jq -rs 'map(.code // "ok") | join(" ")'
}

# resting NAME: it has up to 62 slots a second.
resting() {
	jq -cn --arg name "$1" '{request: "add", $name, bound: true,
		in_ns: 3600000000000, rest_ns: 16000000, keys: {command: ":"}}'
}

chmod 755 "$tmp"
start_daemon
setpriv --reuid 1000 --regid 1000 --clear-groups \
	"$KTRIGGER_BUILD/examples/client/repeat" 1h 'id -un' >"$tmp/out" &
client=$!
await "a trigger runs as its client's user" grep -qx alice "$tmp/out"
name=$(names)
like "root's list names the owner" "$(ktrigctl job list)" "^alice/$name "
is "another user cannot follow or cancel it" "$(ask 1001 \
	"{\"request\":\"follow\",\"name\":\"$name\"}" \
	"{\"request\":\"follow\",\"name\":\"$name\",\"owner\":1000}" \
	"{\"request\":\"remove\",\"name\":\"$name\",\"owner_name\":\"alice\"}")" \
	'ENOENT EPERM EPERM'
check "root can" ktrigctl job remove "alice/$name"
wait $client
is "and its client is told that it has ended" $? 0

is "rests count towards a user's rate" \
	"$(ask 1001 "$(resting a)" "$(resting b)")" 'ok EDQUOT'
is "but only while they last" "$(names; ask 1001 "$(resting b)")" "
ok"
run ktrigctl job add x --every 1h --set user=absent -- true
is "a missing user is refused at once" "$status $err" \
	'1 ktrigctl: there is no user absent'
stop_daemon
finish
