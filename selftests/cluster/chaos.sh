#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Five nodes with skewed clocks are killed at random, and so is the database: no
# slot runs twice, and every node has a true record of every slot.
# shellcheck disable=SC2016 # the variables in quotes are jq's
. selftests/cluster/lib.sh

seed=${SEED:-1}
note "seed $seed"
nodes='0 1 2 3 4'
export KTRIGGER_ENGINE=process

# Node N is N * 150 ms ahead.
cat >"$tmp/skewed" <<EOF
#!/bin/sh
export LD_PRELOAD=$KTRIGGER_BUILD/selftests/cluster/ahead.so
exec ktriggerd "\$@"
EOF
chmod +x "$tmp/skewed"
ktriggerd=$tmp/skewed
revive() {
	AHEAD_MS=$(($1 * 150)) spawn_node "$1" --history 100000
}

{
	tick free 100ms 'overlap = allow'
	tick alone 100ms
	tick eager 100ms 'overlap = allow' 'catchup = all'
} >"$tmp/jobs/jobs.conf"
jobs='free alone eager'

start_database
for each in $nodes; do
	revive "$each"
done
await "five nodes join" connected 5
before=$(clock_ms)
check "the last is ahead" test "$(echo '{"request":"clock"}' | talk |
	jq ".result.received | $milliseconds")" -ge $((before + 600))

# The node that is furthest ahead wins most, so it is hit most.
awk -v seed="$seed" -v n="${BLOWS:-40}" 'BEGIN {
	srand(seed)
	while (n--) {
		target = 4 - int(rand() ^ 2 * 5)
		if (n % 10 == 5)
			target = n % 20 == 5 ? "QUIT" : "INT"
		printf "%s %.3f\n", target, rand() * 0.4
	}
}' >"$tmp/blows"
check "there are blows to deal" grep -q QUIT "$tmp/blows"
while read -r target delay <&3; do
	case $target in
	[0-9])
		kill_node "$target"
		sleep "$delay"
		revive "$target"
		;;
	*)
		stop_database "$target"
		sleep "$delay"
		start_database
		;;
	esac
	sleep 0.1
done 3<"$tmp/blows"

await "all join again" connected 5
await "and slots run" lines "$tmp/alone.ran" $(($(wc -l <"$tmp/alone.ran") + 5))
for each in $nodes; do
	on "$each"
	eventually answers
	for job in $jobs; do
		ktrigctl job pause "$job"
	done
done
for each in $nodes; do
	on "$each"
	for job in $jobs; do
		eventually idle "$job"
	done
done

# Each node's records say who claimed a slot exactly where the database does.
agrees() {
	[ "$(ktrigctl job history "$1" --json | jq -s --argjson claims "$(sql "
		SELECT json_agg(json_build_array(due / 1000000, name) ORDER BY due)
		FROM ktrigger_slots WHERE job LIKE '%/$1'")" "
		(first.due | $milliseconds) as \$first |
		(last | .last // .due | $milliseconds) as \$last |
		map(select(.node) | [(.due | $milliseconds), .node]) ==
		(\$claims | map(select(.[0] >= \$first and .[0] <= \$last)))")" = true ]
}

for job in $jobs; do
	is "$job: no slot ran twice" "$(twice "$job")" ""
	: >"$tmp/history"
	for each in $nodes; do
		on "$each"
		await "$job: node $each knows where each slot ran" agrees "$job"
		check "$job: and has one record of each" unbroken "$job" 100
		ktrigctl job history "$job" --json >>"$tmp/history"
	done
	sort "$tmp/$job.ran" >"$tmp/ran"
	is "$job: what is ok did run" "$(jq -r 'select(.outcome == "ok").due' \
		"$tmp/history" | sort | comm -23 - "$tmp/ran")" ""
	is "$job: what ran is on record where it did" "$(jq -r 'select(.node and
		(.outcome == "ok" or .outcome == "interrupted")).due' \
		"$tmp/history" | sort | comm -13 - "$tmp/ran")" ""
	note "$job: $(jq -cs 'group_by(.outcome) |
		map({(first.outcome): map(.missed // 1) | add}) | add' "$tmp/history")"
done
check "several nodes had a share" sql_holds \
	'SELECT count(DISTINCT node) > 1 FROM ktrigger_slots'
is "the database met no deadlock or other error" \
	"$(grep ERROR: "$tmp/postgres.log" | grep -Ev 'statement timeout|ktrigger_connected')" ""
for each in $nodes; do
	stop_node "$each"
done
finish
