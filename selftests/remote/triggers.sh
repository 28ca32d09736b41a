#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Server-side triggers through the local socket.
. selftests/remote/lib.sh

# refused CODE MEMBERS: of a request to add a job.
refused() {
	is "$1 for $2" \
		"$(echo "{\"request\":\"add\",\"name\":\"x\",$2}" | talk | jq -r .code)" "$1"
}

stored() {
	[ "$($as_user sqlite3 "$state/state.db" 'SELECT count(*) FROM jobs')" = "$1" ]
}

start_server ktriggerd.asan
scenarios '' commands_report_their_outcomes plugins_schedule_and_act \
	a_cancelled_trigger_is_silent edges_bring_every_event \
	another_client_may_cancel a_child_may_close mistakes_are_refused \
	a_deaf_client_loses_its_connection \
	the_offset_is_within_half_the_delay a_delay_is_that_long \
	a_time_is_on_the_clients_clock a_period_keeps_its_phase \
	a_rest_follows_each_run cron_is_in_the_clients_zone
await "bound triggers leave nothing in the store" stored 0
scenarios '' only_durable_triggers_outlast_the_client \
	a_spent_durable_trigger_stays

is "one plugin runs in a client and on the server" \
	"$("$examples/client/anywhere" "$examples/plugins/counter.so" | xargs)" \
	"$(printf 'here: %s apples ' 5 10 15; printf 'there: %s apples\n' 5 10 15 | xargs)"

keys='"keys":{"command":":"}'
refused EINVAL "$keys"',"in_ns":"1s"'
refused EINVAL "$keys"',"in_ns":1.5'
refused EINVAL "$keys"',"in_ns":1,"bound":1'
refused EINVAL "$keys"',"in_ns":1,"follow":"yes"'
refused EINVAL "$keys"',"in_ns":1,"rest_ns":-1000000'
refused EINVAL "$keys"',"in_ns":1,"owner_name":7'
refused ENOENT "$keys"',"in_ns":1,"owner_name":"no such user"'
refused EINVAL '"keys":[],"in_ns":1'
refused EINVAL '"keys":{"command":":","at":"@1"},"in_ns":1'

"$examples/client/repeat" 50ms 'echo hello' >"$tmp/killed" &
client=$!
await "the example prints outcomes" grep -qx hello "$tmp/killed"
like "its trigger is listed" "$(ktrigctl job list)" '^trigger-[0-9]+ .*echo hello'
kill -KILL $client
await "a killed client's trigger goes" triggers 0

echo '{"request":"add","name":"rests","in_ns":0,"rest_ns":20000000,'"$keys}" | talk >/dev/null
since=$(listed rests .since)
"$examples/client/repeat" 50ms 'echo hello' >"$tmp/orphan" 2>&1 &
client=$!
await "another client is served" grep -qx hello "$tmp/orphan"
kill_daemon
wait $client
like "it learns that the daemon died" "$? $(tail -n 1 "$tmp/orphan")" \
	'^1 repeat: the connection to ktriggerd was lost'
start_server ktriggerd.asan
is "only the durable job comes back" "$(names)" rests
await "and goes on resting between runs" holds rests "map(select(
	.outcome == \"ok\" and .run > $(records rests 'last.run'))) | length >= 3"
is "as its listing says" "$(listed rests '"\(.schedule) since \(.since)"')" \
	"20ms after each run since $since"

"$examples/client/repeat" 1h : >"$tmp/last" 2>&1 &
await "a client is there as the daemon stops" grep -q ok "$tmp/last"
stop_daemon
finish
