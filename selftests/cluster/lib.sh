# SPDX-License-Identifier: GPL-2.0 OR MIT
# A database, and nodes that share it and the jobs in $tmp/jobs.
# shellcheck shell=sh
. selftests/daemon/lib.sh

chmod 755 "$tmp"
for name in $(env | sed -n 's/^\(PG[A-Z_]*\)=.*/\1/p'); do
	unset "$name"
done
conninfo="host=$tmp/postgres user=postgres"
database=

sql() {
	"$KTRIGGER_BUILD/cache/postgresql/usr/lib/postgresql/15/bin/psql" \
		--no-psqlrc -qAtc "$1" "$conninfo"
}

# sql_holds QUERY: it gives true.
sql_holds() {
	[ "$(sql "$1" 2>/dev/null)" = t ]
}

# start_database [OPTION]...
# shellcheck disable=SC2120 # the options are optional
start_database() {
	selftests/cluster/postgres "$tmp/postgres" \
		-c max_connections=20 -c shared_buffers=8MB "$@" \
		2>>"$tmp/postgres.log" &
	database=$!
	eventually sql_holds 'SELECT true' ||
		fail "the database starts" "$(tail "$tmp/postgres.log")"
}

# stop_database SIGNAL: INT for a shutdown, QUIT for a crash.
stop_database() {
	kill -"$1" "$database"
	wait "$database"
	database=
}

# connected N: that many nodes have joined.
connected() {
	sql_holds "SELECT count(DISTINCT node) = $1 FROM ktrigger_connected"
}

# on NODE: the helpers of daemon/lib.sh, and ktrigctl, now mean that node. It has
# a folder of jobs of its own besides, $tmp/NODE/jobs.
on() {
	node=$1
	mkdir -p "$tmp/$node/jobs"
	KTRIGGER_SOCKET=$tmp/$node/socket
	state=$tmp/$node/state
	log=$tmp/$node/log
	daemon=$(cat "$tmp/$node/pid" 2>/dev/null)
}

# spawn_node NODE [OPTION]...
spawn_node() {
	on "$1"
	shift
	spawn_daemon --jobs "$tmp/$node/jobs" --cluster "$conninfo" "$@"
	echo "$daemon" >"$tmp/$node/pid"
}

# start_node NODE [OPTION]...
start_node() {
	spawn_node "$@"
	eventually answers || fail "node $node starts" "$(cat "$log")"
}

stop_node() {
	on "$1"
	rm "$tmp/$node/pid"
	stop_daemon
}

kill_node() {
	on "$1"
	rm "$tmp/$node/pid"
	kill_daemon
}

# name_of NODE: how the cluster knows it.
name_of() {
	sed -n 's/.*joined the cluster as //p' "$tmp/$1/log" | tail -n 1
}

cleanup() {
	for file in "$tmp"/*/pid; do
		[ ! -e "$file" ] || { kill "$(cat "$file")" && wait "$(cat "$file")"; }
	done
	[ -z "$database" ] || stop_database QUIT
}

# tick NAME PERIOD [KEY]...: a cluster job that logs its slots to $tmp/NAME.ran.
tick() {
	printf '[job.%s]\nevery = %s\ncluster = true\n' "$1" "$2"
	echo "command = echo \$KTRIGGER_DUE >>$tmp/$1.ran"
	shift 2
	printf '%s\n' "$@"
}

# add_slot NAME TIME [OPTION]...: the same with one slot, due at once if past.
add_slot() {
	slot_name=$1 slot_time=$2
	shift 2
	ktrigctl job add "$slot_name" --at "$slot_time" --set cluster=true "$@" \
		-- sh -c "echo \$KTRIGGER_DUE >>$tmp/$slot_name.ran" >/dev/null
}

# twice JOB: the slots that it ran more than once.
twice() {
	sort "$tmp/$1.ran" | uniq -d
}
