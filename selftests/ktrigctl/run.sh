#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# run: arguments, environment, exit status and signals.
. selftests/ktrigctl/helpers.sh

# shellcheck disable=SC2016 # the commands expand their own variables
{
	export KTRIGGER_ENGINE=process

	run ktrigctl run --in 1ms -- printf '[%s]' 'a b' '' '$HOME;*' --json --
	is "arguments stay as they are" "$status $out" \
		'0 [a b][][$HOME;*][--json][--]'
	is "standard input is the command's" \
		"$(echo fed | ktrigctl run --in 1ms -- cat)" fed
	is "--count counts runs, which never overlap" \
		"$(ktrigctl run --every 1ms --count 3 -- \
			sh -c 'printf "("; sleep 0.02; printf ")"')" '()()()'
	is "the command is told its time" \
		"$(ktrigctl run --at @86400 -- sh -c 'echo $KTRIGGER_DUE $KTRIGGER_MISSED')" \
		'1970-01-02T00:00:00.000000000Z 0'
	before=$(date +%s)
	due=$(date +%s -d "$(ktrigctl run --in 1ms -- printenv KTRIGGER_DUE)")
	is "as a time of day after --in too" \
		$((due >= before && due <= $(date +%s))) 1
	like "--cron" \
		"$(ktrigctl run --cron '* * * * * *' --count 1 -- printenv KTRIGGER_DUE)" \
		'\.000000000Z$'

	run ktrigctl run --at @5 --json -- echo hello
	is "--json keeps the output for JSON" "$(echo "$out" | jq -r .due) $err" \
		'1970-01-01T00:00:05.000000000Z hello'

	refused "a command that fails" 1 'sh: exit status 7' \
		ktrigctl run --in 1ms -- sh -c 'exit 7'
	refused "its death by a signal" 1 'sh: Killed' \
		ktrigctl run --in 1ms -- sh -c 'kill -KILL $$'
	refused "with SIGCHLD ignored" 1 'exit status 7' \
		env --ignore-signal=CHLD ktrigctl run --in 1ms -- sh -c 'exit 7'
	run ktrigctl run --every 1ms --count 2 -- \
		sh -c '[ -e "$0" ] && echo again || { : >"$0"; exit 3; }' "$tmp/ran"
	is "a failure neither stops the series nor is forgotten" "$status $out" \
		'1 again'
	printf '#!/bin/sh\nrm "$0"\n' >"$tmp/fleeting"
	chmod +x "$tmp/fleeting"
	run ktrigctl run --every 1ms --count 3 -- "$tmp/fleeting"
	is "nor does a run that cannot start" \
		"$status $(echo "$err" | grep -c 'cannot run.*No such file')" '1 2'
	is "the end of a pipe stops it" \
		"$(env --default-signal=PIPE ktrigctl run --every 1ms -- echo y \
			2>/dev/null | head -n 1)" y
	env --ignore-signal=PIPE ktrigctl run --every 1ms --count 3 -- yes \
		2>"$tmp/err" | true
	is "even if the command does not die of SIGPIPE" \
		"$(grep -c 'exit status' "$tmp/err")" 1

	refused "no command" 2 'after --' ktrigctl run --in 1s --
	refused "no --" 2 'after --' ktrigctl run --in 1s true
	refused "a missing command, at once" 1 "'no-such': no such command" \
		ktrigctl run --in 1d -- no-such
	refused "a shell line" 1 'sh -c' ktrigctl run --in 1d -- 'echo hello'
	echo 'echo hello' >"$tmp/script"
	refused "a file that cannot be run" 1 'Permission denied' \
		ktrigctl run --in 1d -- "$tmp/script"
	chmod +x "$tmp/script"
	refused "a script with no #!" 1 '#!' ktrigctl run --in 1ms -- "$tmp/script"

	child='trap "sleep 0.1; echo tidied; exit" TERM
		echo ready; while :; do sleep 0.1; done'
	env --ignore-signal=HUP ktrigctl run --every 1ms -- sh -c "$child" \
		>"$tmp/log" &
	eventually [ -s "$tmp/log" ]
	kill -HUP $!
	kill -TERM $!
	wait $! 2>/dev/null
	is "TERM is passed on and waited for, and an ignored HUP is not" \
		"$? $(paste -sd ' ' "$tmp/log")" '143 ready tidied'
}
finish
