#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# wait: on the process engine on the host, and the kernel's in a guest.
. selftests/ktrigctl/helpers.sh

engine=process
[ -z "${KTRIGGER_MODULE:-}" ] || engine=kernel
export KTRIGGER_ENGINE=$engine

is "the engine" "$(value engine status)" $engine

run ktrigctl wait --in 1ms
like "a firing in columns" "$status $out" \
	'^0 [0-9]+ +0 +[0-9]+\.[0-9]{9} +[0-9.]+[num]?s +0$'

before=$(seconds_now)
ktrigctl wait --at "@$((before + 1))" >/dev/null
check "--at is not early" [ "$(seconds_now)" -gt "$before" ]
is "a past time fires at once" "$(value due wait --at @86400.000000005)" \
	1970-01-02T00:00:00.000000005Z
is "so does the first instant" "$(value due wait --at @0)" \
	1970-01-01T00:00:00.000000000Z
is "--zone says where a local time is" \
	"$(value due wait --at '2020-07-01 09:00' --zone Asia/Tokyo)" \
	2020-07-01T00:00:00.000000000Z
is "missed periods use up the count" \
	"$(value missed wait --at @1 --every 1s --count 5)" 4

# However slow the reader, each firing starts where the last one ended. The
# "1" is for busybox's awk, to which a leading zero means octal.
is "a period keeps its phase, and ends with its count" "$(
	ktrigctl wait --every 10ms --count 20 | awk '
		{ sub(/\./, "", $3); due = "1" substr($3, length($3) - 9) }
		NR > 1 && (due - expected) % 1e10 { print "drift at", NR }
		{ expected = due + ($5 + 1) * 1e7; periods += $5 + 1 }
		END { print periods }'
)" 20

like "--cron fires on the second" "$(value due wait --cron '* * * * * *' --count 1)" \
	'^2.*:[0-9]{2}\.000000000Z$'

is "run has the same engine under it" \
	"$(ktrigctl run --every 1ms --count 2 -- echo -n x)" xx

ktrigctl wait --every 1ms >"$tmp/firings" &
check "firings are printed as they come" eventually [ -s "$tmp/firings" ]
kill $!
wait $! 2>/dev/null
is "TERM ends it" $? 143
is "so does the end of a pipe" \
	"$(ktrigctl wait --every 1ms 2>/dev/null | head -n 2 | wc -l)" 2
finish
