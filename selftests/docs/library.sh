#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The programs and files that the library's documents show.
. selftests/tap.sh

guide=docs/library.md
page=docs/man/libktrigger.3.scd
migrating=docs/migrating.md

# build NAME: the program on standard input becomes $tmp/NAME.
build() {
	check "$1 builds" cc -Wall -Wextra -Werror -Ilib/include -Iuapi \
		-o "$tmp/$1" -x c - -x none build/lib/libktrigger.a
}

is "the guide's first program is daily.c" \
	"$(selftests/docs/shown $guide 1)" "$(tail -n +3 tools/examples/daily.c)"

selftests/docs/shown $guide 2 >"$tmp/source"
build copy <"$tmp/source"
run "$tmp/copy" <$guide
is "copy copies" "$status $out" "0 $(cat $guide)"
mkfifo "$tmp/silence"
run "$tmp/copy" <>"$tmp/silence"
is "copy gives up" "$status $err" "2 copy: the input is idle"

selftests/docs/shown $page 1 >"$tmp/source"
build schedules <"$tmp/source"
run "$tmp/schedules"
is "schedules runs" "$status $(echo "$out" | sort | xargs)" "0 now tick tick"

selftests/docs/shown $page 2 >"$tmp/source"
build thin <"$tmp/source"
run "$tmp/thin"
is "thin runs" "$status $(echo "$out" | xargs)" "0 cookie 2 cookie 1"

# job N OPTION...: what ktrigctl makes of a block of the migration guide.
job() {
	selftests/docs/shown $migrating "$1" >"$tmp/job"
	chmod 600 "$tmp/job"
	shift
	ktrigctl --json check "$@" "$tmp/job" 2>/dev/null |
		jq -r '[.schedule, .zone, .user, .command // .plugin] | join(",")'
}

orders='0 17 * * *,Europe/London,root,/usr/local/bin/submit-orders'
is "the crontab" "$(job 1 --crontab)" "$orders"
is "the job made from it" "$(job 2)" "$orders"
like "Dogtag's job" "$(job 3)" '^0 0 \* \* 6,.*\.UnpublishExpiredJob$'
finish
