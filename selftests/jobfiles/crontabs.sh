#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Crontabs: their lines, their jobs' names and their folders.
# shellcheck disable=SC2016
. selftests/jobfiles/lib.sh

me=$(id -un)

# percent LINE WANTED: the command and its input, as JSON.
percent() {
	printf '@daily %s\n' "$1" >g
	examine --user-crontab <g
	is "$1" "$(fields '[.command, .stdin] | tojson')" "$2"
}
percent 'date +\%d' '["date +%d",null]'
percent 'cat%a%b' '["cat","a\nb\n"]'
percent 'cat%a%' '["cat","a\n"]'
percent 'cat%' '["cat",null]'
percent 'cat%%' '["cat","\n"]'
percent 'a\\b\c%d\\e\f\%' '["a\\b\\c","d\\\\e\\f%\n"]'
percent 'a\\%b' '["a\\","b\n"]'
percent 'a\  %b ' '["a\\ ","b \n"]'
percent 'X=1 a ; b # c' '["X=1 a ; b # c",null]'

cat >clean <<END
# A comment
SHELL = /bin/bash
 17  *	* * *	$me	echo one  two
@reboot $me up
CRON_TZ="Asia/Tokyo"
0 0 1 jan * $me tokyo
CRON_TZ=
0 0 1 jan * $me here
END
examine --crontab <clean
is "a system crontab is read" \
	"$status $(fields '[.schedule, .command, .zone] | join("|")')" \
	"0 17 * * * *|echo one  two|UTC
@reboot|up|UTC
0 0 1 jan *|tokyo|Asia/Tokyo
0 0 1 jan *|here|UTC"
like "CRON_TZ moves the next time" "$(fields .next)" '12-31T15:00:00Z'
wanted=$(fields 'del(.next) | tojson')
before=$(fields .name | sort)
printf '\357\273\277%s' "$(sed 's/$/\r/' clean)" >g
examine --crontab <g
is "a byte-order mark, CRLF and no final newline change nothing" \
	"$status $(fields 'del(.next) | tojson')" "0 $wanted"

tac clean | sed 's/bash/sh/; s/^ 17 /17/; s/$/ \t/' >g
examine --crontab <g
is "names survive reordering, spacing and other lines" \
	"$(fields .name | sort)" "$before"
sed 's/tokyo/kyoto/' clean >g
examine --crontab <g
is "editing a line renames that job alone" \
	"$(fields .name | grep -cFx "$before")" 3
printf '@daily a\n@daily a\n' >g
examine --user-crontab <g
like "twins get two names" "$(names)" '^(f-[0-9a-f]{10}) \1-2$'
is "a user's crontab runs as its owner" "$(fields .user | uniq)" "$me"
cp f e
run ktrigctl check --json --user-crontab f "$tmp/f" e
is "names go by the file, however it is spelt" \
	"$(fields .name | cut -c 3- | sort -u | wc -l)" 4

# bad LINE REGEX: the line is refused, between two that are not.
bad() {
	printf '@daily %s a\n%s\n@daily %s z\n' "$me" "$1" "$me" >g
	examine --crontab <g
	like "$(printf '%.40s' "$1")" \
		"$status $(fields .command | paste -sd' ' -) $err" \
		"^1 a z ktrigctl: f:2: error: .*$2"
}
bad "60 * * * * $me x" '60'
bad "* * * * * * $me x" 'five fields'
bad "* * * * * $me" 'a command'
bad "* * * * * /bin/echo x" "user's name"
bad "@often $me x" '@often'
bad 'A="unclosed' 'quotes closed'
bad "@daily $me $(printf '%070000d' 0)" 'longer than'

printf '@daily a\nCRON_TZ=Mars/Olympus\n@daily b\n' >g
examine --user-crontab <g
like "no job runs in the wrong zone" "$(fields .command) $err" \
	'^a ktrigctl: f:3: error: .*Mars/Olympus'
printf '@daily a\nDIR=%070000d\n@daily rm -r $DIR/\n' 0 >g
examine --user-crontab <g
is "nor without its variable" "$status $(fields .command)" "1 a"
printf 'MAILTO=a@example.com, b@example.com\n@daily a\n' >g
examine --user-crontab <g
like "an address that cron drops is a notice" "$status $err" \
	'^0 ktrigctl: f:1: notice: .*no mail'

printf '0\302\2401 * * * a\n' >g
examine --user-crontab <g
like "a no-break space is named" "$err" 'f:1: notice: .*no-break space'

mkdir d
for file in Good_1-x backup.cron x.dpkg-dist x~ .placeholder; do
	echo "@daily $me $file" >"d/$file"
done
run ktrigctl check --json --crontab d
is "a folder is filtered as by cron" "$status $(fields .command)" "0 Good_1-x"
is "and each skipped file is named" \
	"$(echo "$err" | sed 's/ktrigctl: \(.*\): notice: skipped.*/\1/')" \
	"d/backup.cron
d/x.dpkg-dist
d/x~"
run ktrigctl check --json --crontab d/backup.cron
is "a file that is named is read" "$(fields .command)" backup.cron

if [ -f "${KTRIGGER_CASES:-}/crontabs/SOURCES.tsv" ]; then
	tail -n +2 "$KTRIGGER_CASES/crontabs/SOURCES.tsv" >sources
	while read -r file _ _ jobs; do
		run ktrigctl check --json --crontab \
			"$KTRIGGER_CASES/crontabs/$file"
		is "Debian's $file" "$status $(echo "$out" | wc -l)" "0 $jobs"
	done <sources
fi
finish
