#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Choosing from the plan, merging rows, and judging them against targets.
. selftests/tap.sh

export PLAN="$tmp/plan" RESULTS="$tmp/bench.tsv" BENCH_REPEATS=1 MAKELEVEL=1
unset MODES SUBJECTS WORKLOADS SIZES

figure() {
	awk -v w="$1" -v s="$2" '$2 == w && $4 == s { print $6 }' "$RESULTS"
}

echo 'native libev,libuv edit 10' >"$PLAN"
run tools/bench/run
is "a plan runs" "$status" 0
is "the results have a header" "$(head -n 1 "$RESULTS" | tr '\t' ' ')" \
	"mode workload n subject unit value"
is "and a row for each figure" "$(grep -c '^native' "$RESULTS")" 6

sed -i 's/[0-9.]*$/-1/' "$RESULTS"
run env SUBJECTS='libu*' tools/bench/run
like "a rerun replaces its own rows" "$(figure add libuv)" '^[0-9.]+$'
is "and keeps the others" "$(figure add libev)" -1
is "and adds none" "$(grep -c '^native' "$RESULTS")" 6

run env SUBJECTS=nobody tools/bench/run
is "choosing nothing is bad usage" "$status" 2

echo 'native nobody edit 10' >"$PLAN"
run env SIZES=10 tools/bench/run
is "a failed line fails the run" "$status" 1
like "and says why" "$err" 'no subject is called "nobody"'

tr ' ' '\t' >"$RESULTS" <<'END'
mode workload n subject unit value
counted add 10 ours instructions 100
counted move 10 ours instructions 101
counted add 10 fast instructions 200
counted move 10 fast instructions 200
counted add 10 slow instructions 9000
counted move 10 slow instructions 9000
END
cat >"$tmp/targets" <<'END'
Half | counted add,move,cancel 10 ours | 1/2 | = 10 slow,fast
Fixed | counted add 10 slow | 3000
END
printf 'above\n<!-- targets -->\nstale\n<!-- end -->\nbelow\n' >"$tmp/page"
run awk -f tools/bench/report/tables.awk "$RESULTS" "$tmp/targets" "$tmp/page"
like "a target at its limit is met" "$out" 'add .* met .* fast 200 .* 0\.500'
like "one past it is missed" "$out" 'move .* MISSED .* fast 200 .* 0\.505'
like "a fixed limit is judged" "$out" 'Fixed .* MISSED .* 9,000 .* 3\.000'
like "what was not run is not met" "$out" '^1 met, 2 missed, 1 not run'
is "the prose stays, and the old table goes" \
	"$(echo "$out" | grep -x '[a-z][a-z]*' | xargs)" "above below"
run awk -v whole=1 -f tools/bench/report/tables.awk "$RESULTS" "$tmp/targets" \
	"$tmp/page"
like "the manual takes only a whole run" "$status $err" '^1 .*1 targets were not run'

tr ' ' '\t' >"$RESULTS" <<'END'
mode workload n subject unit value
counted move 1000000 ktrigger instructions 80
counted move 1000000 timerfd instructions 3000
counted move 1000000 posix instructions 2000
counted move 1000000 io_uring instructions 4000
counted move 1000000 libev instructions 70
END
run awk -f tools/bench/report/tables.awk "$RESULTS" "$tmp/targets" README.md
like "the README shows the best peer, once all were run" "$out" \
	'^\| To move +\| +80 \| +2,000 \| +not run \|$'
finish
