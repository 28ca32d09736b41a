#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# ktrigctl next: its three forms of output, its remarks and its exit statuses.
. selftests/tap.sh

export TZ=America/New_York LC_ALL=C

run ktrigctl next '30 2 * * *' --from 2027-03-13 --count 2
is "local times, in the system's zone, with a remark" "$status $err$out" \
	"0 Sat 2027-03-13 02:30:00 EST    2027-03-13T07:30:00Z
Sun 2027-03-14 03:00:00 EDT    2027-03-14T07:00:00Z
    daylight saving: on 2027-03-14 the clocks go forward from 02:00 to 03:00; what falls in the gap fires once, at its end"

run ktrigctl next --utc '30 2 * * *' --from 2027-03-13T07:30:00Z --count 2
is "--utc prints only times, and --from is exclusive" "$out" \
	"2027-03-14T07:00:00Z
2027-03-15T06:30:00Z"
like "its remarks go to stderr" "$err" "07:00:00Z: daylight saving"

run ktrigctl --json next @daily --zone Asia/Tokyo --from '2027-01-01 12:00' \
	--count 1
is "--json, with --from read in --zone" "$(echo "$out" | tr -d ' ')" \
	'{"due":"2027-01-01T15:00:00Z","local":"2027-01-02T00:00:00+09:00","zone":"Asia/Tokyo","remark":null}'

before=$(date +%s)
run ktrigctl next '*/90 * * * *' --utc
is "five firings by default" "$(echo "$out" | wc -l)" 5
check "they start from now" \
	test "$(date -d "$(echo "$out" | head -n 1)" +%s)" -gt "$before"
like "a surprising step is explained" "$err" '"\*/90" means minute 0 only'

run ktrigctl next @yearly --utc --zone UTC --from 9998-06-01
is "it works up to the year 9999" "$status $out" "0 9999-01-01T00:00:00Z"
like "and says that the list is short" "$err" "never fires again"

run ktrigctl next '* 2 * 3 0#2' --utc --from 2006-01-01 --count 1
is "--from reaches an older rule of the zone" "$out" 2006-03-12T07:00:00Z

shown=$(selftests/docs/shown docs/calendar.md console)
is "the guide's sessions" "$(echo "$shown" | sed -n 's/^\$ //p' |
	while read -r line; do
		echo "\$ $line"
		sh -c "$line" 2>&1
	done)" "${shown:?}"

# refused STATUS MESSAGE ARGUMENT...
refused() {
	wanted=$1 message=$2
	shift 2
	run ktrigctl next "$@"
	is "next $*: status $wanted and no output" "$status$out" "$wanted"
	like "the message says why" "$err" "$message"
}

refused 1 "never fires" '0 0 30 2 *'
refused 1 "never fires in America/New_York" '* 2 * 3 0#2'
refused 1 "never fires after" @yearly --from 9999-06-01
refused 2 'bad hour "25"' '0 25 * * *'
refused 2 'unknown time zone "Mars/Olympus"' @daily --zone Mars/Olympus
refused 2 "from: .*no such date" @daily --from 2027-02-30
refused 2 count @daily --count 0
refused 2 "in quotes" 0 17 1 1 1
refused 2 CRON

head -c 100 /usr/share/zoneinfo/Europe/Paris >"$tmp/Cut"
export TZDIR="$tmp"
refused 1 "is damaged" @daily --zone Cut

finish
