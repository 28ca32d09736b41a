#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Links that die in silence. The cases run side by side, as each takes 20 s.
. selftests/remote/lib.sh

start_server ktriggerd.asan
add_host sound 0
add_host doomed 0

# listen NAME ADDRESS [OPTION]: socat serves the socket $tmp/NAME.
listen() {
	socat ${3:+"$3"} "UNIX-LISTEN:$tmp/$1,fork,mode=666" "$2" &
	helpers="$helpers $!"
	eventually socat -u /dev/null "UNIX-CONNECT:$tmp/$1" 2>/dev/null
}

# This daemon takes a request, and never answers.
listen mute "OPEN:$tmp/requests,creat,append" -u
add_host mute 0 -o "SetEnv PATH=$server/bin KTRIGGER_SOCKET=$tmp/mute"

"$examples/client/repeat" 1h 'echo hello' sound >"$tmp/killed" &
client=$!
await "a remote client is served" grep -qx hello "$tmp/killed"
kill -KILL $client
await "killing it cancels its trigger" triggers 0

"$scenarios" an_idle_client_keeps_its_triggers sound &
idle=$!
ktrigctl -H doomed job add durable --every 1h -- true >/dev/null
"$examples/client/repeat" 1h 'echo hello' doomed >"$tmp/cut" 2>&1 &
client=$!
await "another is served" grep -qx hello "$tmp/cut"
ktrigctl -H mute job run anything 2>"$tmp/unknown" &
asker=$!
await "a change is on its way" grep -qs anything "$tmp/requests"
touch "$tmp/doomed.cut" "$tmp/mute.cut"

echo "socat - UNIX-CONNECT:$KTRIGGER_SOCKET | { sleep 7; cat; }" >"$tmp/delay"
listen late "EXEC:sh $tmp/delay"
run env KTRIGGER_SOCKET="$tmp/late" ktrigctl job list
is "a late answer is not taken for a slow clock" "$status $err" '0 '

# The rest of a request, more than one read takes, waits for a stopped daemon.
# shellcheck disable=SC2094 # the first answer shows that its start was read
{
	printf '{"request":"clock"}\n{"request":'
	eventually test -s "$tmp/answers"
	kill -STOP "$daemon"
	printf '%100000s"clock"}\n' ''
	sleep 11
	kill -CONT "$daemon"
} | talk >"$tmp/answers"
is "a daemon that was held up does not blame its client" \
	"$(jq -r '.code // "ok"' "$tmp/answers" | xargs)" 'ok ok'

wait $client
like "the client notices the cut" "$? $(tail -n 1 "$tmp/cut")" \
	'^1 repeat: the connection to ktriggerd on doomed was lost \(Timeout'
wait $asker
like "a change that got no answer is said to be in doubt" \
	"$? $(cat "$tmp/unknown")" '^1 .*Timeout.*may or may not have taken effect'
is "and was sent once, with no heartbeat in it" "$(cat -v "$tmp/requests")" \
	'{"request":"run","name":"anything"}'
wait $idle
is "a sound link lasts, though its program is idle" $? 0
await "the server notices the cut, and the trigger goes" triggers 0
is "the durable job stays" "$(names)" durable
stop_daemon
finish
