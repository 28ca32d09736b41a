#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The socket's protocol, its bad input, and clients that misbehave.
. selftests/daemon/lib.sh

# refused CODE LINE
refused() {
	is "$1 for $2" "$(printf '%s\n' "$2" | talk | jq -r .code)" "$1"
}

seq 2000 | sed "s/.*/[job.j&]\n$never\ncommand = true/" >"$tmp/jobs/many.conf"
start_daemon

limit=$(prlimit --pid "$daemon" --nofile --output SOFT --noheadings --raw)
prlimit --pid "$daemon" --nofile=3:
answers &
await "the daemon runs out of descriptors" grep -q 'cannot accept' "$log"
prlimit --pid "$daemon" --nofile="$limit":
check "and serves the client once it has some" wait $!

# One client stops in mid-request, and one asks for much and reads nothing.
mkfifo "$tmp/stalled" "$tmp/deaf"
socat - "UNIX-CONNECT:$KTRIGGER_SOCKET" <"$tmp/stalled" >"$tmp/stalled.out" &
stalled=$!
socat -u - "UNIX-CONNECT:$KTRIGGER_SOCKET" <"$tmp/deaf" &
deaf=$!
exec 8>"$tmp/stalled" 9>"$tmp/deaf"
printf '{"request":' >&8
yes '{"request":"list"}' | head -n 1000 >&9

is "others are served meanwhile, and in full" \
	"$(ktrigctl job list --json | wc -l)" 2000
is "answers come in order, with their ids" "$(printf '%s\r\n' \
	'{"request":"history","name":"j1","id":1}' 'nonsense' \
	'{"request":"pause","name":"j1","id":3}' | talk |
	jq -cs 'map([.id, .code // .result.state])')" \
	'[[1,"waiting"],[null,"EBADMSG"],[3,"paused"]]'
is "the last newline may be left out" \
	"$(printf '{"request":"resume","name":"j1"}' | talk | jq -r .result.state)" \
	waiting

refused EBADMSG ''
refused EBADMSG '{"request":"list"} {}'
refused EBADMSG '{"request":"list","request":"reload"}'
refused EBADMSG '{"request":"run","name":"j1\u0000"}'
refused EINVAL '[]'
refused EINVAL '{"request":7}'
refused EINVAL '{"request":"list","id":{}}'
refused EOPNOTSUPP '{"request":"dance"}'
refused EINVAL '{"request":"run"}'
refused ENOENT '{"request":"run","name":"none"}'
refused EINVAL '{"request":"run","name":"j1","owner":-1}'
refused EINVAL '{"request":"run","name":"j1","owner":4294967296}'
refused EINVAL '{"request":"run","name":"j1","owner":"0"}'
refused EINVAL '{"request":"add","name":"x"}'
refused EINVAL '{"request":"add","name":"x","keys":{"every":1}}'
refused EINVAL '{"request":"add","name":"x","keys":{"every":"1ns","command":":"}}'
refused EINVAL '{"request":"add","name":"../x","keys":{"every":"1h","command":":"}}'
is "deep nesting is refused" \
	"$(head -c 100000 /dev/zero | tr '\0' '[' | talk | jq -r .code)" EBADMSG
is "and bytes that are no text" \
	"$(printf '{"request":"\377\000"}\n' | talk | jq -r .code)" EBADMSG
is "an oversized request is told so" \
	"$(head -c 1048600 /dev/zero | talk | jq -r .code)" EMSGSIZE
echo '{"request":"list"}' | socat -u - "UNIX-CONNECT:$KTRIGGER_SOCKET"
check "a client may hang up on its answer" answers

await "the stalled client is sent away" grep -q ETIMEDOUT "$tmp/stalled.out"
is "nothing was changed" "$(ktrigctl job list --json | wc -l)" 2000
stop_daemon
exec 8>&- 9>&-
wait $stalled $deaf

run ktrigctl job list
like "with no daemon, ktrigctl says where it looked" "$status $err" \
	"^1 .*$KTRIGGER_SOCKET"

"$KTRIGGER_BUILD/selftests/daemon/orphan_socket" "$KTRIGGER_SOCKET"
rm "$tmp/jobs/many.conf"
: >"$log"
spawn_daemon
await "a daemon waits for the last one's child to let go of the socket" \
	grep -q 'ready on' "$log"
stop_daemon
finish
