#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Every subject and workload runs, passes its own checks and gives its rows.
. selftests/tap.sh

export BENCH_SEED=1 BENCH_REPEATS=1 MAKELEVEL=1

# column N: the distinct words in that column of $out.
column() {
	echo "$out" | cut -f "$1" | LC_ALL=C sort -u | xargs
}

subjects=$(build/bench/ktrigger-bench 2>&1 | sed -n 's/^subjects: //p' |
	xargs -n 1 | LC_ALL=C sort | xargs)
run tools/bench/one counted '*' life 20
is "every subject lives a life" "$status:$err" 0:
is "and is reported" "$(column 4)" "$subjects"
is "in every row" "$(column 2)" "add burst-first cancel fire life move"

run tools/bench/one counted ktrigger '*' 200
is "every workload runs" "$status:$err" 0:
judged=$(awk -F ' [|] ' '/^[^#]/ && $2 ~ / ktrigger(,|-|$)/ {
	split($2, word, " "); print word[2] }' tools/bench/report/targets |
	tr , '\n' | LC_ALL=C sort -u)
like "the targets name workloads" "$judged" '^harm$'
is "and each of them has a row" \
	"$(echo "$judged" | grep -vxF "$(echo "$out" | cut -f 2)")" ""
finish
