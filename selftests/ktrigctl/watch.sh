#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# watch: every firing that it takes is accounted for.
. selftests/ktrigctl/helpers.sh

cleanup() {
	destroy_all
	umount "$tmp/small" 2>/dev/null
}

# fill N: q holds N overdue triggers and nothing else.
fill() {
	ktrigctl destroy q 2>/dev/null
	ktrigctl create q
	overdue "$1" | ktrigctl add q --file - >/dev/null
}

# accounted NAME N FILE...: whole lines in the files, and q, hold each cookie once.
accounted() {
	name=$1 total=$2
	shift 2
	ktrigctl list q >"$tmp/left"
	is "$name" "$(awk '/^[0-9]/ && $5 ~ /^[-0]$/ { print $2 }' "$@" "$tmp/left" |
		sort -n | md5sum)" "$(seq "$total" | md5sum)"
}

fill 100
like "a firing as JSON" "$(ktrigctl watch q --count 1 --json)" \
	'^\{"id":"[0-9]+","cookie":"1","due":"1970-01-01T00:00:01.000000000Z","late_ns":[0-9]{19},"missed":0\}$'
is "--count" "$(value cookie watch q --count 41)" "$(seq 2 42 | paste -sd ' ')"
check "takes no more" counter_is q live 58

refused "a full device" 1 'No space.*no more firings' \
	sh -c 'ktrigctl watch q >/dev/full'
refused "a closed output" 1 'cannot write' sh -c 'ktrigctl watch q >&-'
check "cost no firing" counter_is q live 58

fill 1000
mkdir "$tmp/small"
mount -t tmpfs -o size=4k small "$tmp/small"
ktrigctl watch q >"$tmp/small/out" 2>"$tmp/err"
like "a disk that fills" "$? $(cat "$tmp/err")" '^1 .*No space'
head -n "$(wc -l <"$tmp/small/out")" "$tmp/small/out" >"$tmp/out"
accounted "has the lost lines named" 1000 "$tmp/out" "$tmp/err"
check "and they are few" [ "$(grep -c '^[0-9]' "$tmp/err")" -le 25 ]

fill 2000
ktrigctl watch q 2>"$tmp/err" | { read -r line && echo "$line"; } >"$tmp/out"
like "a reader that leaves" "$(cat "$tmp/err")" 'Broken pipe'
accounted "has the unread lines named" 2000 "$tmp/out" "$tmp/err"

fill 5000
mkfifo "$tmp/pipe"
ktrigctl watch q >"$tmp/pipe" &
exec 7<"$tmp/pipe"
read -r line <&7
# With so many overdue, it sleeps only for want of room.
eventually grep -q '^State:.S' /proc/$!/status
kill $!
wait $! 2>/dev/null
is "TERM ends it, even behind a full pipe" $? 143
{ echo "$line" && cat <&7; } >"$tmp/out"
exec 7<&-
accounted "and loses nothing" 5000 "$tmp/out"

fill 100
signal_at read 3 ktrigctl watch q >"$tmp/out" 2>/dev/null
accounted "nor does a signal between taking and writing" 100 "$tmp/out"

fill 4000
ktrigctl watch q --count 3000 | cat >"$tmp/one" &
ktrigctl watch q --count 1000 >"$tmp/two"
wait
accounted "two readers share" 4000 "$tmp/one" "$tmp/two"

ktrigctl watch q >"$tmp/fresh" 2>"$tmp/err" &
ktrigctl add q --in 1ms >/dev/null
check "a firing is printed as it comes" eventually [ -s "$tmp/fresh" ]
ktrigctl destroy q
wait $!
like "destroy ends it" "$? $(cat "$tmp/err")" '^1 .*q: the schedule was destroyed'
finish
