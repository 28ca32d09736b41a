#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Whom plugins run as, and whose are trusted. It needs root and several users.
. selftests/plugins/lib.sh

chmod 755 "$tmp"
mkdir "$tmp/plugins"
for name in roots alices open; do
	cp "$KTRIGGER_BUILD/selftests/plugins/probe.so" "$tmp/plugins/$name.so"
done
chown alice "$tmp/plugins/alices.so"
chmod 666 "$tmp/plugins/open.so"

# job NAME PLUGIN [KEY=VALUE]
job() {
	printf '%s\n' "[job.$1]" "$never" "pluginName=$2" 'do=nothing' "${3:-}"
}

{
	job as-bob roots user=bob
	job as-alice alices user=alice
	job planted alices
	job bob-planted alices user=bob
	job open open
	job nobody roots user=absent
} >"$tmp/jobs/root"
job hers roots >"$tmp/jobs/alice"
chown alice "$tmp/jobs/alice"
start_daemon --plugins "$tmp/plugins"

await "even a constructor runs as the job's user" status_is as-bob uid=1001
await "a user's plugin may run as that user" status_is as-alice uid=1000
await "a user's file runs as that user" status_is hers uid=1000
await "root does not load a user's plugin" status_is planted 'refused.*1000'
await "nor does another user" status_is bob-planted 'refused.*1000'
await "nor one that others can write" status_is open 'others can write'
await "a missing user is named" status_is nobody 'no user absent'

host=$(host_of as-alice)
is "a host has the user's groups" \
	"$(awk '/^(Gid|Groups):/ { $1 = ""; printf "%s", $0 }' \
		"/proc/$host/status")" " 1000 1000 1000 1000 900 1000"
is "and none of the daemon's files" \
	"$(for fd in "/proc/$host/fd"/*; do readlink "$fd"; done |
		grep -Ec "$tmp|ktrigger")" 0

# loadable UID: what `job plugins` could load for that user.
loadable() {
	as "$1" ktrigctl job plugins --json |
		jq -rs 'map(select(has("error") | not) | .name) | join(" ")'
}
is "plugins are listed as whoever asks" "$(loadable 1000), $(loadable 0)" \
	"alices roots, roots"

# Her first job leaves one slot a second, and the second would have five.
as 1000 ktrigctl job add most --every 10101us --set enabled=false -- true >/dev/null
as 1000 ktrigctl job add greedy --schedule roots --set schedule.do=nothing \
	--set catchup=all -- true >/dev/null
await "a schedule's slots count against its user's rate, and are not made up" holds alice/greedy \
	'map(.detail // "" | test("too many slots")) | any'
await "and some still run" has alice/greedy ok $(($(records alice/greedy \
	'map(select(.attempts)) | length') + 1))
stop_daemon
finish
