#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Debian's cron and ktriggerd run the same crontabs in the same minute, and the
# jobs must not be able to tell them apart.
# shellcheck disable=SC2317 # eventually calls the functions
: "${KTRIGGER_MODULE:?this test sets the clock and writes to /etc: it is for the guest}"
. selftests/daemon/lib.sh

here=$PWD/selftests/cron
package=$KTRIGGER_BUILD/cache/cron
spool=/var/spool/cron/crontabs
seen=/tmp/seen
cron=

uptime() {
	cut -d . -f 1 /proc/uptime
}
booted=$(($(date +%s) - $(uptime)))

stop_both() {
	for pid in $cron $daemon; do
		kill "$pid" && wait "$pid" 2>/dev/null
	done
	cron='' daemon=''
}

cleanup() {
	stop_both
	date -s "@$((booted + $(uptime)))" >/dev/null
	ln -sf /usr/share/zoneinfo/UTC /etc/localtime
	rm -rf /etc/cron.d /etc/pam.d /etc/security /etc/default /etc/environment \
		/var/spool /run/crond.* /usr/bin/record /usr/sbin/sendmail "$seen"
}

# cron's own PAM stack, on a system that lets everyone in.
set_up() {
	mkdir -p /etc/cron.d /etc/pam.d /etc/security /etc/default "$spool"
	cp "$package/etc/pam.d/cron" /etc/pam.d
	for part in auth account session-noninteractive; do
		echo "${part%-*} required pam_permit.so" >"/etc/pam.d/common-$part"
	done
	touch /etc/security/pam_env.conf /etc/security/limits.conf
	printf '%s\n' '# A comment' 'PATH="/not/for/cron"' HOME=/ LANG=early \
		'  export PROXY="http://a b"' "CUT='a#b'" 'NOT A=variable' \
		>/etc/environment
	echo 'LANG="C.UTF-8"' >/etc/default/locale
	cp "$here/record" /usr/bin
	cp "$here/sendmail" /usr/sbin
}

cron_sleeps() {
	grep -q nanosleep "/proc/$cron/wchan" &&
		! grep -q . "/proc/$cron/task/$cron/children"
}

# all_have_ended NAME...: cron also sleeps between the jobs of a skipped hour, so
# it is given until it has left those files. A keeper outlasts its job's run, to
# send the mail.
all_have_ended() {
	for file; do
		[ -e "$seen/cron/$file" ] || return
	done
	cron_sleeps && [ -e "$seen/ktriggerd/minute" ] &&
		ktrigctl job list --json | jq -es 'all(.running == 0)' >/dev/null &&
		! grep -qsx ktrigger-keep /proc/[0-9]*/comm
}

# in_minute START COMMAND...: however often this is tried, that minute never ends.
in_minute() {
	[ "$(date +%s)" -lt $(($1 + 20)) ] || date -s "@$(($1 + 2))" >/dev/null
	shift
	"$@"
}

# run_both TIME NAMES: start them a minute before TIME, in UTC, and hurry them.
run_both() {
	due=$(date -u -d "$1" +%s)
	rm -rf "$seen" "$state"
	mkdir -m 777 "$seen" "$seen/cron" "$seen/ktriggerd"
	echo "* * * * * root $(mark minute)" >/etc/cron.d/minute

	date -s "@$((due - 60))" >/dev/null
	env -i LANG=C.UTF-8 "$package/usr/sbin/cron" -f &
	cron=$!
	spawn_daemon --crontab /etc/cron.d --user-crontab "$spool"
	eventually in_minute $((due - 60)) answers ||
		fail "the daemon starts" "$(cat "$log")"
	eventually in_minute $((due - 60)) cron_sleeps
	date -s "@$((due - 1))" >/dev/null
	kill -HUP "$cron" # It ends the sleep, and cron looks at the clock again.
	# shellcheck disable=SC2086 # one word a name
	eventually in_minute "$due" all_have_ended $2 ||
		fail "the jobs end" "$(cat "$log")"
	stop_both
}

# mark NAME: a command that only leaves a line.
mark() {
	# shellcheck disable=SC2016 # the job's shell expands it
	printf 'r=${KTRIGGER_JOB:+ktriggerd}; echo >>%s/${r:-cron}/%s' "$seen" "$1"
}

# ran RUNNER: the files that its jobs left.
ran() {
	(cd "$seen/$1" && echo *)
}

set_up
cp "$here"/crontabs/* /etc/cron.d
printf '%s\n' OWN=yes '* * * * * record spool%in' >"$spool/bob"
chown bob "$spool/bob"
chmod 600 "$spool/bob"

wanted="bare escaped home input input-backslashes input-empty input-ended"
wanted="$wanted mail-a@example.com,b@example.com mail-alice"
wanted="$wanted mail-failed@example.com mail-from@example.com"
wanted="$wanted minute reboot shell spool variables"
run_both '2027-01-15 12:00' "$wanted"
is "cron ran the jobs, and sent the mail" "$(ran cron)" "$wanted"
is "so did ktriggerd" "$(ran ktriggerd)" "$wanted"
for name in $wanted; do
	is "$name is the same" \
		"$(diff "$seen/cron/$name" "$seen/ktriggerd/$name" 2>&1)" ""
done
like "the records hold the user" "$(cat "$seen/ktriggerd/bare")" \
	'uid=1000.*groups=900'
like "and the system's locale" "$(cat "$seen/ktriggerd/bare")" 'LANG=.C.UTF-8'

rm /etc/cron.d/* "$spool/bob"
while read -r name times; do
	echo "$times root $(mark "$name")"
done >/etc/cron.d/times <<'END'
both-days 0 0 1 * 1
daily @daily
date-or-day 0,30 * 13 * fri
fixed-1 0 1 * * *
fixed-130 30 1 * * *
fixed-2 0 2 * * *
hourly @hourly
march 0 0 * MAR *
monthly @monthly
odd-and-day */30 * */2 * tue
odd-sunday */30 * */2 * 7
range 5-55/25 9-17 * * *
weekend 30 12 * * 6-7
weekly @weekly
wild-1 * 1 * * *
yearly @yearly
END

# same_times TIME WHAT NAMES: at TIME both run just these jobs, once each.
same_times() {
	run_both "$1" "$3"
	for runner in cron ktriggerd; do
		is "$2: $runner" "$(ran $runner), $(cat "$seen/$runner"/* | wc -l)" \
			"$3, $(echo "$3" | wc -w)"
	done
}

ln -sf /usr/share/zoneinfo/Europe/London /etc/localtime
same_times '2027-03-01 00:00' "a Monday that starts a month" \
	"both-days daily hourly march minute monthly"
same_times '2027-06-13 11:30' "a Sunday the 13th, in summer time" \
	"date-or-day minute odd-sunday range weekend"
same_times '2027-03-28 01:00' "the hour that is skipped" \
	"fixed-1 fixed-130 fixed-2 hourly minute"
same_times '2027-10-31 01:00' "the hour that comes twice" \
	"hourly minute odd-sunday wild-1"
finish
