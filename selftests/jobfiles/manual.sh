#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The examples of ktrigger-jobs(5) mean what it says, and it lists every key.
# shellcheck disable=SC2016
top=$PWD
page=$top/docs/man/ktrigger-jobs.5.scd
. selftests/jobfiles/lib.sh

# example N [OPTION]: checks the page's Nth block.
example() {
	"$top/selftests/docs/shown" "$page" "$1" >g
	shift
	examine "$@" <g
}

# completed N: what that block means, once it has been given a command.
completed() {
	echo job.orders.command = true >g
	"$top/selftests/docs/shown" "$page" "$1" >>g
	examine <g
	fields '.name + " " + .schedule'
}

is "a heading is a prefix" "$(completed 1), $(completed 2)" \
	"orders 0 17 * * *, orders 0 17 * * *"
example 3
is "the job file" "$status $(names)$err" "0 orders mirror"
example 4 --crontab
is "the crontab" "$status $(fields '[.zone, .command, .stdin] | tojson')" \
	'0 ["Asia/Tokyo","tar -czf /var/backups/etc-$(date +%F).tgz -C / etc",null]
["Asia/Tokyo","wall","The backups are in /var/backups.\nCheck them.\n"]'

crontab() {
	echo '@daily backup'
}
like "checking your own crontab" "$(eval "$("$top/selftests/docs/shown" "$page" 5)")" \
	'@daily .* backup$'

sed -n 's/^\t{ "\([a-zA-Z_]*\)",.*/\1/p' "$top/tools/jobfiles/keys.c" >keys
is "the keys are those of the reader" \
	"$(sed -n '/^## When/,/^## Outside/s/ = .*//p' "$page" | tr -d '*,' |
		tr ' ' '\n' | grep -v '\.' | sort)" "$(sort keys)"
finish
