#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The programs, files and names that the library's documents show.
. selftests/tap.sh

guide=docs/library.md
page=docs/man/libktrigger.3.scd
migrating=docs/migrating.md

# block FILE N: the Nth fenced block.
block() {
	awk -v n="$2" '/^```/ { fences++; next } fences == 2 * n - 1' "$1"
}

# build NAME: the program on standard input becomes $tmp/NAME.
build() {
	check "$1 builds" cc -Wall -Wextra -Werror -Ilib/include -Iuapi \
		-o "$tmp/$1" -x c - -x none build/lib/libktrigger.a
}

# scdoc takes a backslash as an escape even there.
page_block() {
	block $page "$1" | sed 's/\\\\/\\/g'
}

is "the guide's first program is daily.c" \
	"$(block $guide 1)" "$(tail -n +3 tools/examples/daily.c)"

block $guide 2 >"$tmp/source"
build copy <"$tmp/source"
run "$tmp/copy" <$guide
is "copy copies" "$status $out" "0 $(cat $guide)"
mkfifo "$tmp/silence"
run "$tmp/copy" <>"$tmp/silence"
is "copy gives up" "$status $err" "2 copy: the input is idle"

page_block 1 >"$tmp/source"
build schedules <"$tmp/source"
run "$tmp/schedules"
is "schedules runs" "$status $(echo "$out" | xargs)" "0 now tick tick"

page_block 2 >"$tmp/source"
build thin <"$tmp/source"
run "$tmp/thin"
is "thin runs" "$status $(echo "$out" | xargs)" "0 cookie 2 cookie 1"

# job N OPTION...: what ktrigctl makes of a block of the migration guide.
job() {
	block $migrating "$1" >"$tmp/job"
	chmod 600 "$tmp/job"
	shift
	ktrigctl --json check "$@" "$tmp/job" 2>/dev/null |
		jq -r '[.schedule, .zone, .user, .command // .plugin] | join(",")'
}

orders='0 17 * * *,Europe/London,root,/usr/local/bin/submit-orders'
is "the crontab" "$(job 1 --crontab)" "$orders"
is "the job made from it" "$(job 2)" "$orders"
like "Dogtag's job" "$(job 3)" '^0 0 \* \* 6,.*\.UnpublishExpiredJob$'

cat lib/include/ktrigger/*.h uapi/linux/ktrigger.h | grep -v '^ \*' |
	tr -cs '[:alnum:]_' '\n' >"$tmp/declared"
for file in $guide $page $migrating; do
	is "every name in $file is in a header" "$(
		grep -Eo '\b(ktrigger|KTRIGGER)_\w+|`\.[a-z_]+\b' "$file" |
			tr -d '`.' | grep -vxF -e KTRIGGER_ENGINE -e so -f "$tmp/declared"
	)" ""
done
finish
