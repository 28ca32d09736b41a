#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Help, bad usage and bad values, all of which need no module.
. selftests/ktrigctl/helpers.sh

export KTRIGGER_ENGINE=process
escape=$(printf '\033')

run ktrigctl --version
like "--version" "$status $out" '^0 ktrigctl [0-9]+\.[0-9]+'
help=$(ktrigctl --help)
for command in load unload status wait run create destroy pause resume add \
	move cancel list watch; do
	like "--help lists $command" "$help" "^  $command +[A-Z]"
	run ktrigctl $command --help
	like "$command --help" "$status $out" "^0 Usage: ktrigctl $command"
done
is "the manual has every command and option" "$(
	echo "$help" | sed -n 's/^  \([a-z]\+\( [a-z]\+\)\?\) .*/\1/p' |
		while read -r command; do
			echo "$command"
			# shellcheck disable=SC2086 # a command may be two words
			ktrigctl $command --help | grep -oE -- '--[a-z][a-z-]+'
		done | sort -u | while read -r word; do
		grep -qF -- "*$word*" docs/man/ktrigctl.1.scd || echo "$word"
	done
)" ''
is "help COMMAND" "$(ktrigctl help add)" "$(ktrigctl add -h)"

refused "no command" 2 '^Usage:' ktrigctl
refused "an unknown command" 2 "no command 'lsit'" ktrigctl lsit
refused "an option before the command" 2 "'--in'" ktrigctl --in 1s wait
refused "an unknown option" 2 "wait has no option '--soon'" ktrigctl wait --soon
refused "a missing value" 2 '--in needs a value' ktrigctl wait --in
refused "a missing name" 2 'NAME is missing' ktrigctl destroy
refused "a missing id" 2 'ID is missing' ktrigctl cancel q
refused "a stray argument" 2 "unexpected argument '5s'" ktrigctl wait 5s
refused "-H on a local command" 2 'job and clock only' ktrigctl -H host list
refused "an escape in an argument" 2 'x1b\[2J' ktrigctl "${escape}[2J"

refused "no WHEN" 2 'say when' ktrigctl wait
refused "--in with --at" 2 'not both' ktrigctl wait --in 1s --at 17:00
refused "--in twice" 2 'given twice' ktrigctl wait --in 1s --in 2s
for twice in 'watch q --count' 'next @daily --from' 'create q --clock' \
	'create q --slack' 'create q --mode' 'create q --group' \
	'check f --plugins'; do
	# shellcheck disable=SC2086 # several words
	refused "$twice twice" 2 'given twice' ktrigctl $twice 1 ${twice##* } 2
done
refused "--cron with --every" 2 'does not go with' \
	ktrigctl wait --cron @daily --every 1s
refused "an idle --zone" 2 'no effect' ktrigctl wait --in 1s --zone UTC
refused "--count on a one-shot" 2 'repeats' ktrigctl wait --in 1s --count 2
for bad in -1s 5 soon 300000d ''; do
	refused "--in '$bad'" 2 "^ktrigctl: --in: .*$bad" ktrigctl wait --in "$bad"
done
for bad in 0 -1 1.5 4294967296 ' 1' ''; do
	refused "--count '$bad'" 2 "--count: '$bad'" \
		ktrigctl wait --every 1s --count "$bad"
done
refused "a deadline past the clock's end" 2 'end' \
	ktrigctl wait --in 9223372036854775807ns
refused "a zero period" 2 'longer than zero' ktrigctl wait --every 0s
refused "a day that is not" 2 '--at: .*02-30' \
	ktrigctl wait --at '2030-02-30 09:00'
refused "an unknown zone" 2 'Mars/Olympus' \
	ktrigctl wait --at 17:00 --zone Mars/Olympus
refused "a bad cron field" 2 '61' ktrigctl wait --cron '61 * * * *'
refused "cron that never fires" 1 'never' ktrigctl wait --cron '0 0 30 2 *'
refused "an unknown engine" 2 'KTRIGGER_ENGINE' \
	env KTRIGGER_ENGINE=steam ktrigctl wait --in 1ms

refused "an unknown clock" 2 "'sundial' is not realtime" \
	ktrigctl create q --clock sundial
for bad in 0777 689 rw ''; do
	refused "--mode '$bad'" 2 "--mode: '$bad'" ktrigctl create q --mode "$bad"
done
refused "an unknown group" 2 "no group 'no-such'" \
	ktrigctl create q --group no-such
refused "--wake on a clock that sleeps" 2 'realtime or boottime' \
	ktrigctl create q --wake --clock monotonic
refused "a bad slack" 2 '--slack' ktrigctl create q --slack -1ms
for bad in '' 'a b' .a alice/q; do
	refused "the name '$bad'" 2 "'$bad' is no name" ktrigctl create "$bad"
done
refused "a long name" 2 '1 to 63' ktrigctl create "$(printf '%064d' 0)"
refused "a cookie of 2^64" 2 '--cookie' \
	ktrigctl add q --in 1s --cookie 18446744073709551616
refused "--cron on add" 2 "no option '--cron'" ktrigctl add q --cron @daily
refused "--file with WHEN" 2 'only with --zone' ktrigctl add q --file - --in 1s
refused "a bad id" 2 "ID: 'x'" ktrigctl cancel q 1 x
refused "move with only a count" 2 'needs --every' \
	ktrigctl move q 1 --in 1s --count 1
refused "watch --count 0" 2 '--count' ktrigctl watch q --count 0
refused "an unknown user" 1 "no user 'no-such'" ktrigctl list no-such/q
refused "a name on the process engine" 1 'kernel|module' ktrigctl create q

is "--json before the command" "$(value engine status)" process
is "--json after it, as valid JSON" "$(ktrigctl status --json | jq -r .engine)" \
	process
like "status says why" "$(ktrigctl status)" '^Reason .*KTRIGGER_ENGINE'
is "a firing's keys and their types" \
	"$(ktrigctl wait --in 1ms --json | jq -c 'map_values(type)')" \
	'{"id":"string","cookie":"string","due":"string","late_ns":"number","missed":"number"}'

refused "a full disk" 1 'cannot write.*No space' sh -c 'ktrigctl status >/dev/full'
refused "a closed output" 1 'cannot write' sh -c 'ktrigctl wait --in 1ms >&-'

like "colour on a terminal" "$(on_terminal 'ktrigctl status')" "$escape"
is "none under NO_COLOR" \
	"$(on_terminal 'NO_COLOR=1 ktrigctl status' | tr -d '\r')" \
	"$(ktrigctl status)"
like "a heading on a terminal" "$(on_terminal 'ktrigctl wait --in 1ms')" \
	'ID +COOKIE +DUE +LATE +MISSED'
finish
