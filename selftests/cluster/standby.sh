#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# A claim that the synchronous standby lacks starts nothing: a failover would
# let another node run the slot again. This standby never connects.
. selftests/cluster/lib.sh

waiting="FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
held=0

# settled: the slot has run, or a session other than $held waits to claim it.
settled() {
	[ -e "$tmp/slot.ran" ] ||
		sql_holds "SELECT count(*) > 0 $waiting AND pid <> $held"
}

# still_held NAME
still_held() {
	eventually settled && [ ! -e "$tmp/slot.ran" ]
	is "$1" $? 0
	held=$(sql "SELECT max(pid) $waiting")
}

start_database
start_node a
eventually connected 1
sql "ALTER SYSTEM SET synchronous_standby_names = 'absent'"
sql "ALTER SYSTEM SET client_min_messages = 'error'"
stop_database INT
start_database
eventually connected 1

sql "ALTER SYSTEM SET synchronous_commit = 'off'"
sql 'SELECT pg_reload_conf()' >/dev/null
eventually sql_holds "SELECT current_setting('synchronous_commit') = 'off'"
add_slot slot "@$(date +%s)" --set catchup=once
still_held "a claim waits for the standby, whatever the server is set to later"

sql "SELECT pg_cancel_backend(pid) $waiting" >/dev/null
still_held "and again if that wait is cancelled"
check "which the log tells" grep -q 'away: canceling wait for synchronous' "$log"

sql "ALTER SYSTEM SET synchronous_commit = 'local'"
stop_database QUIT
start_database
held=0
still_held "and after a crash, which leaves it committed on the primary alone"

sql 'ALTER SYSTEM RESET synchronous_standby_names'
sql 'SELECT pg_reload_conf()' >/dev/null
await "it runs when no standby is needed" has slot ok
is "once" "$(wc -l <"$tmp/slot.ran")" 1
stop_node a
finish
