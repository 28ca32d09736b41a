#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# One user cannot run anything as another, or see or touch another's jobs.
. selftests/daemon/lib.sh

alice=1000 bob=1001

job() {
	printf '[job.%s]\n%s\ncommand = id\n%s\n' "$1" "$never" "$2"
}

chmod 755 "$tmp"
job roots 'user = bob' >"$tmp/jobs/root.conf"
{ job mine; job escalate 'user = root'; } >"$tmp/jobs/alice.conf"
chown $alice "$tmp/jobs/alice.conf"
job shared >"$tmp/jobs/shared.conf"
chmod 666 "$tmp/jobs/shared.conf"
job linked >"$tmp/target"
ln -s "$tmp/target" "$tmp/jobs/link.conf"
chown -h $alice "$tmp/jobs/link.conf"
start_daemon

is "no file, link or key gives away another's rights" \
	"$(ktrigctl job list --json | jq -cs 'map([.owner, .name])')" \
	'[[0,"roots"],[1000,"mine"]]'
ktrigctl job run roots
await "root's job runs as the user it names, with his groups" holds roots \
	'.[0].output // "" | test("^uid=1001.* gid=1001.* groups=.*900") and
	(test("root") | not)'
as $alice ktrigctl job run mine
await "a file's job runs as its owner" holds alice/mine \
	'.[0].output // "" | startswith("uid=1000")'

as $bob ktrigctl job add mine --in 1ms -- sh -c 'id -u >/dev/stdout' >/dev/null
await "each user has names of their own" holds bob/mine '.[0].output == "1001\n"'
is "and lists only those" \
	"$(as $bob ktrigctl job list --json | jq -cs 'map([.owner, .name])')" \
	'[[1001,"mine"]]'
for request in history run pause resume remove; do
	run as $alice ktrigctl job $request bob/mine
	like "$request of another's job is refused" "$status $out$err" '^1 .*only root'
	run as $bob ktrigctl job $request roots
	like "$request does not find root's by its bare name" "$status $out$err" \
		'^1 .*no job roots'
done
run as $alice ktrigctl job history bob/none
like "a refusal does not tell what exists" "$err" 'only root'
run as $alice ktrigctl job add root/planted --in 1ms -- id
like "nobody adds to another's jobs" "$status $err" '^1 .*only root'
for user in root 0 bob; do
	run as $alice ktrigctl job add x --in 1ms --set user=$user -- id
	check "or names $user as the user" test "$status" != 0
done
run as $alice ktrigctl job add alice/x --in 1h --set user=alice -- id
is "a user may name herself" "$status" 0
as $alice ktrigctl job remove x

# Once she is connected, the directory of users hangs.
mkfifo "$tmp/requests" "$tmp/directory"
talk $alice <"$tmp/requests" >"$tmp/answers" &
exec 8>"$tmp/requests"
echo '{"request":"clock"}' >&8
eventually lines "$tmp/answers" 1
mount --bind "$tmp/directory" /etc/passwd
echo '{"request":"run","name":"x","owner_name":"bob"}
{"request":"add","name":"x","keys":{"every":"1h","command":":","user":"bob"}}' >&8
exec 8>&-
await "the daemon looks up no name that she gives" lines "$tmp/answers" 3
umount -l /etc/passwd
: <>"$tmp/directory"
wait $!
is "and refuses it" "$(grep -c EPERM "$tmp/answers")" 2

run as $alice ktrigctl job reload
like "only root reloads" "$status $err" '^1 .*only root'
run as $alice cat "$state/state.db"
is "the state is private" "$status" 1
is "none of that changed anything" "$(ktrigctl job list --json |
	jq -cs 'map([.name, .paused, .recent])')" \
	'[["roots",false,["ok"]],["mine",false,["ok"]],["mine",false,["ok"]]]'

run as $alice ktrigctl job add fast --every 5ms -- true
like "a user's rate is limited" "$status $err" '^1 .*100 slots a second'
as $alice ktrigctl job add fast --every 10050us --set enabled=false -- true >/dev/null
run as $alice ktrigctl job add cron --cron '* * * * * *' -- true
like "by cron too" "$status $err" '^1 .*100 slots a second'
as $alice ktrigctl job remove fast
seq 1001 | sed 's/.*/{"request":"add","name":"j&","keys":{"every":"24h","command":":"}}/' |
	talk $alice >"$tmp/answers"
is "and her jobs" "$(grep -n '"code":"EDQUOT"' "$tmp/answers" | cut -d : -f 1)" 1001
run as $bob ktrigctl job add more --every 1h -- true
is "which does not limit others" "$status" 0

ktrigctl job add groups --every 300ms -- id -G >/dev/null
eventually has groups ok
{ cat /etc/group; echo new:x:4321:root; } >"$tmp/group"
mount --bind "$tmp/group" /etc/group
await "root's jobs come to have a group that root joins" holds groups \
	'any(.output == "0 4321\n")'
umount -l /etc/group
ktrigctl job remove groups
stop_daemon

# A user's own daemon needs no set-up, and serves nobody else.
unset KTRIGGER_SOCKET XDG_RUNTIME_DIR XDG_STATE_HOME
export HOME="$tmp/home"
mkdir "$HOME"
chown $alice "$HOME"
job plain >>"$tmp/jobs/root.conf"
setpriv --reuid $alice --regid $alice --clear-groups \
	ktriggerd --jobs "$tmp/jobs/root.conf" 2>>"$log" &
daemon=$!
await "a user's daemon is found where it is by default" \
	as $alice ktrigctl job run plain 2>/dev/null
export KTRIGGER_SOCKET="$HOME/.local/state/ktrigger/socket"
await "it runs jobs as her" holds plain '.[0].output // "" | startswith("uid=1000")'
ktrigctl job run roots
await "and as nobody else" has roots failed
chmod -R a+rwX "$HOME"
run as $bob ktrigctl job list
like "it refuses others, whatever its socket's mode" "$status $err" \
	'^1 .*serves only'
stop_daemon
finish
