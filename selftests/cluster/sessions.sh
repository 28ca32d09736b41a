#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# A node's session: its settings, its end, and when the node counts as connected.
. selftests/cluster/lib.sh

# in_state EVENT: some session waits there.
in_state() {
	sql_holds "SELECT count(*) > 0 FROM pg_stat_activity WHERE wait_event = '$1'"
}

# hold DATABASE SQL: a session that keeps the locks of SQL until let_go.
hold() {
	conninfo="$conninfo dbname=$1" sql "$2; SELECT pg_sleep(600)" >/dev/null 2>&1 &
	holder=$!
	eventually in_state PgSleep
}

let_go() {
	sql "SELECT pg_cancel_backend(pid) FROM pg_stat_activity
		WHERE wait_event = 'PgSleep'" >/dev/null
	wait "$holder"
}

now=@$(date +%s)
start_database -c idle_session_timeout=1h -c lock_timeout=1h \
	-c default_transaction_isolation=serializable
start_node a
eventually connected 1

# Each claim now notes the state of the session that made it.
sql "CREATE FUNCTION session_age() RETURNS interval RETURN (
		SELECT clock_timestamp() - backend_start FROM pg_stat_activity
		WHERE pid = pg_backend_pid());
	ALTER TABLE ktrigger_slots ADD age interval DEFAULT session_age(),
		ADD idle text DEFAULT current_setting('idle_session_timeout'),
		ADD lock text DEFAULT current_setting('lock_timeout'),
		ADD isolation text DEFAULT current_setting('transaction_isolation')"
add_slot first "$now"
eventually has first ok
is "the server's timeouts and isolation level do not apply to a node" \
	"$(sql 'SELECT idle, lock, isolation FROM ktrigger_slots')" '0|0|read committed'

eventually sql_holds 'SELECT count(*) = 0 FROM ktrigger_running'
sql "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
	WHERE application_name = 'ktriggerd'" >/dev/null
eventually grep -q 'database is away' "$log"
check "the log has the server's reason for ending a session" \
	grep -q 'away: .*due to administrator command' "$log"

# Node 7 was running a job when it was moved to another database.
sql 'CREATE DATABASE other'
hold other 'SELECT pg_advisory_lock_shared(7)'
sql "INSERT INTO ktrigger_running VALUES ('$(id -un)/moved', 7, 'seven')"
add_slot moved "$now" --set catchup=once
eventually holds moved 'any(.outcome != "running")'
check "a node of another database on the server holds up no job" has moved ok
let_go
stop_node a

# Node 7 returns just as another, having found it gone, deletes what it left.
sql "DELETE FROM ktrigger_running;
	INSERT INTO ktrigger_running VALUES ('job', 7, 'seven')"
hold postgres 'SELECT FROM ktrigger_running FOR UPDATE'
call() {
	sql "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
		SELECT ktrigger_$1('{\"node\": $2, \"name\": \"\", \"argument\": $3}')" \
		>"$tmp/$1.answer"
}
has_returned() {
	[ -s "$tmp/set_running.answer" ] || in_state advisory
}
call prune 8 0 &
pruner=$!
eventually in_state transactionid
call set_running 7 '["job"]' &
returner=$!
eventually has_returned
let_go
wait "$pruner" "$returner"
is "pruning spares what a returning node says it runs" \
	"$(sql 'SELECT job FROM ktrigger_running')" job
call prune 8 0
is "until that node is gone again" "$(sql 'SELECT job FROM ktrigger_running')" ""

# Two sessions end at their first request, so the third begins during the hold
# of the second. No hold is shorter than 350 ms.
sql "TRUNCATE ktrigger_slots;
	CREATE SEQUENCE requests;
	CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
		AS 'BEGIN ASSERT nextval(''requests'') > 2; RETURN NULL; END';
	CREATE TRIGGER refuse BEFORE DELETE ON ktrigger_running
		EXECUTE FUNCTION refuse()"
tick eager 20ms 'catchup = once' >"$tmp/jobs/eager.conf"
start_node a
eventually lines "$tmp/eager.ran" 1
check "each new session holds its claims for the whole time" sql_holds \
	"SELECT min(age) >= '350 ms' FROM ktrigger_slots"
stop_node a
finish
