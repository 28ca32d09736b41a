#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# A database that is absent, goes away in mid-claim, hangs, or is too new.
. selftests/cluster/lib.sh

{
	tick tick 200ms
	tick local 200ms | grep -v ^cluster
} >"$tmp/jobs/tick.conf"
now=@$(date +%s)

start_node a
await "with no database, slots are unclaimed" has tick unclaimed 2
check "and do not run" test ! -e "$tmp/tick.ran"
await "local jobs do" has local ok
like "the list says why" "$(ktrigctl job list)" '^tick .*database is away'
is "and the log, once" "$(grep -c 'database is away: .*No such file' "$log")" 1
add_slot patient "$now" --set catchup=once
add_slot hasty "$now" --set catchup=once --set catchup_within=1ms
await "catchup_within ends a slot's wait" has hasty unclaimed

start_database
await "the daemon connects by itself" has tick ok
await "and a slot with catch-up has waited for that" has patient ok
check "and then for other nodes to say what they run" sql_holds "
	SELECT '$(records patient '.[0].started')' > backend_start + '300 ms'
	FROM pg_stat_activity WHERE application_name = 'ktriggerd'"
sql "INSERT INTO ktrigger_slots SELECT '$(id -un)/hasty', ${now#@} * 1e9,
	node, name, 1 FROM ktrigger_slots LIMIT 1"
await "a claim that was given up, and did commit, is owned up to" has hasty interrupted
is "the list is clear" "$(listed tick .status)" null

kill -KILL "$(pgrep -P "$daemon" -x ktriggerd-pq)"
await "a link that is killed is replaced" lines "$tmp/tick.ran" \
	$(($(wc -l <"$tmp/tick.ran") + 3))
ktrigctl job pause tick
eventually idle tick

# waiting EVENT: a claim is held up there.
waiting() {
	sql_holds "SELECT count(*) > 0 FROM pg_stat_activity
		WHERE wait_event = '$1' AND query LIKE 'SELECT ktrigger_claim%'"
}

# With a standby that never answers, a commit is on disk but goes unreported.
withhold_answers() {
	stop_database INT
	start_database -c synchronous_standby_names=absent
	eventually connected 1
}

withhold_answers
add_slot committed "$now"
await "a claim is committed, with no answer" waiting SyncRep
check "and its slot has not started" test ! -e "$tmp/committed.ran"
stop_database QUIT
start_database
await "after a crash there, it runs" has committed ok

sql "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
		AS 'BEGIN PERFORM pg_sleep(600) WHERE current_setting(''work_mem'') = ''4MB''; RETURN NULL; END';
	CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON ktrigger_slots
		INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION stall()"
add_slot uncommitted "$now"
await "a claim is about to be committed" waiting PgSleep
stop_database QUIT
start_database -c work_mem=5MB
await "after a crash there too, it runs" has uncommitted ok
sql 'DROP TRIGGER stall ON ktrigger_slots'

withhold_answers
add_slot orphan "$now"
eventually waiting SyncRep
kill_node a
stop_database QUIT
start_database
start_node b
add_slot orphan "$now"
await "a slot whose node died in mid-claim stays that node's" holds orphan \
	".[0].node == \"$(name_of a)\""
stop_node b
start_node a --cluster "$conninfo connect_timeout=2"
await "where it is on record" holds orphan \
	".[0] | .outcome == \"interrupted\" and .node == \"$(name_of a)\""
is "of the three, two ran, and once" \
	"$(cat "$tmp"/*committed.ran "$tmp/orphan.ran" 2>/dev/null | wc -l)" 2

# The node's backend must be stopped between requests, when it blocks no other.
stop_backend() {
	backend=$(sql "SELECT min(pid) FROM pg_locks WHERE locktype = 'advisory'
		HAVING count(DISTINCT pid) = 1")
	[ -n "$backend" ] && kill -STOP "$backend" || return
	ps -o state= -o args= -p "$backend" | grep -q '^[Tt] .* idle *$' && return
	kill -CONT "$backend"
	false
}
eventually stop_backend
kill -STOP "$database"
add_slot delayed "$now" --set catchup=once
await "while the database hangs, local jobs go on" lines "$tmp/local.ran" \
	$(($(wc -l <"$tmp/local.ran") + 3))
await "the daemon gives up on that connection" grep -q 'does not answer' "$log"
timed_out() {
	sed '1,/does not answer/d' "$log" | grep -q 'timeout expired'
}
await "and on the next, at its connect_timeout" timed_out
kill -CONT "$database"
await "and the slot runs by a third" has delayed ok
kill -CONT "$backend"

sql 'UPDATE ktrigger_schema SET version = 99'
stop_database INT
start_database
await "a later schema is refused" grep -q 'schema version 99' "$log"
add_slot refused "$now"
await "and nothing is claimed in it" has refused unclaimed
stop_node a

conninfo='password=hunter2 nonsense'
start_node a
await "a bad connection string is logged" grep -q 'missing "=" after "nonsense"' "$log"
stop_node a
is "no slot ran twice" "$(twice tick)$(twice delayed)" ""
finish
