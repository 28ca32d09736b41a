#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# ktrigctl -H: each command, and each way of not getting through.
. selftests/remote/lib.sh

# unreachable NAME STATUS REGEX HOST
unreachable() {
	run ktrigctl -H "$4" job list
	like "$1" "$status $err" "^$2 ktrigctl: $3"
}

add_host there 0
add_host bare 0 -o "SetEnv PATH=/nowhere"
add_host locked 0 -o "AuthorizedKeysFile none"
add_host chatty 0 -o 'ForceCommand printf "Welcome\n{}\nno newline"; ktrigctl relay'
add_host recorded 0 \
	-o "ForceCommand echo \"\$SSH_ORIGINAL_COMMAND\" >$server/asked; ktrigctl relay"
ssh-keygen -q -t ed25519 -N '' -f "$tmp/other_key"
cp "$tmp/other_key" "$server/other_key"
chown "$uid" "$server/other_key"
add_host impostor 0 -h "$server/other_key"

unreachable "with no daemon there, it says what to do" 1 \
	"on there: cannot reach ktriggerd at $KTRIGGER_SOCKET.*start it" there
start_server ktriggerd.asan
unreachable "with no ktrigctl there" 1 'cannot reach bare .*ktrigctl: not found' bare
unreachable "with no key" 1 'cannot reach locked .*Permission denied.*no question' locked
unreachable "with another host's key" 1 '.*Host key verification failed' impostor
for name in '' -oProxyCommand=true 'a b' 'a;b' 'user@-b'; do
	unreachable "'$name' is no host" 2 '.* is not \[USER@\]HOST' "$name"
done
run env PATH="$KTRIGGER_BUILD/bin" ktrigctl -H there clock
like "with no ssh here" "$status $err" '^1 .*install OpenSSH'
is "a shell's greetings are passed over" "$(ktrigctl -H chatty job list)" 'No jobs.'

# shellcheck disable=SC2016 # it must stay as it is
text='$(exit 9) "quoted" `exit 9`; * é'
run ktrigctl -H tester@recorded job add echo --every 1h -- echo "$text"
like "add" "$status $out" '^0 Next run: .* \(in (1h00m|5.m..s)\)$'
is "the remote command is fixed" "$(cat "$server/asked")" 'ktrigctl relay'
check "run" ktrigctl -H there job run echo
eventually has echo ok
is "history, in which text has stayed text" \
	"$(ktrigctl -H there job history echo --json | jq -r .output)" "$text"
check "pause" ktrigctl job pause echo -H there
like "list" "$(ktrigctl -H "ssh://there:$(cat "$tmp/there.port")" job list)" \
	'^echo +paused +every 1h .* \. +ok '
check "resume" ktrigctl -H there job resume echo
check "reload" ktrigctl -H there job reload
like "plugins" "$(ktrigctl -H there job plugins)" '^counter '
check "remove" ktrigctl -H there job remove echo
run ktrigctl -H there job remove echo
like "a refusal comes through" "$status $err" '^1 ktrigctl: there is no job echo'

run ktrigctl job add x --in 1h
like "add wants a command" "$status $err" '^2 ktrigctl: say what to run'
run ktrigctl job add x -- true
like "and a time" "$status $err" '^2 ktrigctl: say when'
like "a past time runs at once, and it says so" \
	"$(ktrigctl job add past --at 2020-01-01 -- true)" 'runs now'
ktrigctl job add soon --in 1s --every 1d -- true >/dev/null
ktrigctl job add far --at '2100-03-14 09:00' -- true >/dev/null
eventually has soon ok
run ktrigctl job list
like "the list names a near day" "$out" '^soon +waiting +every 1d +([A-Z].. )?[0-9:]{8} \(in 23h'
like "and dates a far one" "$out" '^far .* 2100-03-14 09:00:00 \(in [0-9]+d\)'

add_host web1 0
like "the guide's check of the link" \
	"$(selftests/docs/shown docs/remote.md sh | sh)" '^Offset '
selftests/docs/shown docs/remote.md c >"$tmp/guide.c"
cc -Wall -Werror -Ilib/include -Iuapi -o "$tmp/guide" "$tmp/guide.c" \
	-Lbuild/lib -lktrigger-client
is "the guide's program, with the shared library" \
	"$(LD_LIBRARY_PATH=build/lib "$tmp/guide")" 'ok: hello'

is "a script may speak to the relay" \
	"$(echo '{"request":"clock"}' | ssh there ktrigctl relay | jq -c keys | xargs)" \
	'[event] [result]'
is "a malformed request gets an error, and the next an answer" \
	"$(printf 'x\n{"request":"clock"}\n' | ssh there ktrigctl relay |
		jq -rs '.[1].code, (.[2] | keys[0])' | xargs)" 'EBADMSG result'
is "an oversized one is told so" \
	"$(head -c 3000000 /dev/zero | ssh there ktrigctl relay 2>/dev/null |
		jq -rs '.[1].code')" EMSGSIZE
stop_daemon
finish
