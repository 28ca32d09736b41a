#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# add --file: every line or none.
. selftests/ktrigctl/helpers.sh

limit=/sys/module/ktrigger/parameters/root_triggers
usual=$(cat "$limit")
cleanup() {
	destroy_all
	echo "$usual" >"$limit"
}

# feed FORMAT [OPTION]...: add what printf makes of it to q.
feed() {
	format=$1
	shift
	# shellcheck disable=SC2059 # the escapes are the point
	printf "$format" | ktrigctl add q --file - "$@"
}

afresh() {
	ktrigctl destroy q
	ktrigctl create q
}

# same NAME FORMAT: it gives the two triggers of the clean file.
same() {
	feed "$2" >/dev/null
	is "$1" "$(ktrigctl watch q --count 2 | awk '{ printf "%s %s;", $2, $3 }')" \
		'7 1970-01-01T00:00:01.000000000Z;8 2020-03-14T09:00:00.000000000Z;'
}

ktrigctl create q
same "a clean file" '@1\t7\n2020-03-14 09:00\t8\n'
same "from Windows" '\357\273\277@1\t7\r\n2020-03-14 09:00\t8\r\n'
same "with bare returns and no last one" '@1\t7\r2020-03-14 09:00\t8'
same "with blanks and comments" \
	'# due\n\n \t\n @1 \t\t 7 \t\n2020-03-14 09:00\t8\t# why\n\n'
same "with quotes" '"@1"\t"7"\n"2020-03-14 09:00"\t8\n'
same "with empty cells in quotes" '"@1"\t"7"\t""\n""\t""\n2020-03-14 09:00\t8\n'
run feed ''
like "an empty file is remarked on" "$status$out $err" '^0 .*holds no triggers'

refused "a bad time" 2 'standard input: line 3: .*soon.*nothing was added' \
	feed '@1\t1\r\n\r\nsoon\t2\r\n'
refused "a bad duration" 2 'line 2: .*5' feed '@1\t1\n+5\t2\n'
refused "no tab" 2 "line 1: expected a tab .* '\\+5s 2'" feed '+5s 2\n'
refused "commas" 2 'line 1: expected a tab' feed '2027-03-14 09:00:00,1001\n'
refused "a heading" 2 'line 1: bad time "when"' feed 'when\tcookie\n@1\t1\n'
refused "no cookie" 2 'line 2: .*a cookie' feed '@1\t1\n+5s\t'
refused "a rounded cookie" 2 "line 1: the cookie '1.2E\\+18'" feed '@1\t1.2E+18\n'
refused "a cookie of 2^64" 2 'line 1: the cookie' feed '@1\t18446744073709551616\n'
refused "a third field" 2 "line 1: '5m' follows" feed '@1\t1\t5m\n'
refused "UTF-16" 2 'line 1: .*UTF-16' feed '\377\376@\0001\000\t\0007\000'
refused "an endless line" 2 'line 1: longer than 4096' feed '@1\t%05000d\n'
refused "a deadline past the clock's end" 2 'line 2: .*end of the clock' \
	feed '@1\t1\n+100000d\t2\n@1\t3\n'
refused "a missing file" 1 'cannot open none' ktrigctl add q --file none
refused "a folder" 1 'cannot read /: Is a dir' ktrigctl add q --file /
check "none of them added anything" counter_is q live 0

ids=$(feed '+1h\t1\n+2h\t2\n2099-07-01 09:00\t3\n' --zone Asia/Tokyo)
is "the ids come in the file's order" "$(echo "$ids" | paste -sd ' ')" \
	"$(value id list q)"
like "--zone" "$(value due list q)" ' 2099-07-01T00:00:00.000000000Z$'
like "--json" "$(feed '+1h\t9\n' --json)" '^\{"id":"[0-9]+","cookie":"9"\}$'
refused "ids that cannot be written" 1 'every line was added.*No space' \
	sh -c 'printf "+1h\t1\n" | ktrigctl add q --file - >/dev/full'

afresh
overdue 3000 >"$tmp/overdue"
ktrigctl watch q >"$tmp/seen" 2>/dev/null &
feed '@1\t0\n' >/dev/null
eventually [ -s "$tmp/seen" ]
echo 2000 >"$limit"
refused "a limit" 1 'root_triggers.*nothing was added' \
	ktrigctl add q --file "$tmp/overdue"
echo "$usual" >"$limit"
check "leaves nothing" counter_is q live 0
afresh
wait $!
is "and nothing fired meanwhile" "$(wc -l <"$tmp/seen")" 1

awk 'BEGIN { for (i = 0; i < 3000; i++) printf "@%d\t%d\n", i * 7 % 3000, i * 7 % 3000 }' |
	ktrigctl add q --file - >/dev/null
is "list sorts" "$(value cookie list q)" "$(seq 0 2999 | paste -sd ' ')"

afresh
ktrigctl create spare
yes '+1h	1' | head -n 33000 >"$tmp/many"
run on_terminal "ktrigctl add q --file $tmp/many"
like "progress on a terminal" "$out" 'Adding +32,768 of 33,000 \[.*#'
like "and a sum" "$out" 'Added 33,000 triggers to q'
is "none on a dumb one" \
	"$(on_terminal "TERM=dumb ktrigctl add spare --file $tmp/many" | tr -d '\r')" \
	'Added 33,000 triggers to spare.'
is "durations count from one instant" \
	"$(ktrigctl list q | sed -n '2p;$p' | awk '{ print $3 }' | uniq | wc -l)" 1

afresh
run signal_at ioctl 5 ktrigctl add q --file "$tmp/overdue"
like "a signal between two batches" "$status $err" \
	'^143 .*interrupted; nothing was added'
check "leaves nothing" counter_is q live 0
run signal_at ioctl 12 ktrigctl add q --file "$tmp/overdue"
like "one that comes while arming" "$status $err" '^143 .*every line was added'
like "leaves none idle" "$(ktrigctl status q --json)" '"live":3000,.*"idle":0,'
finish
