#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The examples of ktriggerd(8) and of the protocol.
. selftests/daemon/lib.sh

page=docs/man/ktriggerd.8.scd

# In this test's folders, and with a surer wait.
example=$(selftests/docs/shown $page 1 | sed "s|^ktriggerd|& --state example|
	s/^sleep.*/eventually has tick ok/")
like "a job of your own" "$(
	cd "$tmp" || exit
	eval "$example" 2>/dev/null
	kill $! && wait $!
)" ' ok '

# Never on this machine's own crontabs.
user=$(id -un)
mkdir -p "$tmp/etc/cron.d" "$tmp/var/spool/cron/crontabs"
echo "@yearly $user : one" >"$tmp/etc/crontab"
echo "@yearly $user : two" >"$tmp/etc/cron.d/site"
echo "@yearly : three" >"$tmp/var/spool/cron/crontabs/$user"
example=$(selftests/docs/shown $page 2 |
	sed "s| /| $tmp/|g; s|^ktriggerd|exec & --state $state|")
sh -c "$example" 2>>"$log" &
daemon=$!
eventually answers
is "taking over from cron" \
	"$(ktrigctl job list --json | jq -r .command | sort | xargs)" \
	": one : three : two"
stop_daemon

printf '[job.orders]\n%s\ncommand = :\n' "$never" >"$tmp/jobs/orders"
start_daemon
selftests/docs/shown docs/protocol.md console >"$tmp/session"
sh -c "$(sed -n 's/^\$ //p' "$tmp/session")" >"$tmp/answer"
# The page cuts the job short, and the time differs from run to run.
steady='s/"now":"[^"]*"/"now"/'
is "the protocol's session" \
	"$(jq -c 'if .item then .item |= {name, state} else . end' "$tmp/answer" |
		sed "$steady")" \
	"$(sed "1d; s/,\.\.\.//; $steady" "$tmp/session")"
stop_daemon
finish
