#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The plan's other programs give their rows.
. selftests/tap.sh

export BENCH_SEED=1 MAKELEVEL=1

# gives ROWS MODE SUBJECT WORKLOADS SIZE PROGRAM
gives() {
	rows=$1
	shift
	run tools/bench/one "$@"
	is "$3 runs" "$status:$err" 0:
	is "and gives its rows" "$(echo "$out" | cut -f 2 | xargs)" "$rows"
}

gives 'cron-common cron-worst' native libktrigger cron 1 build/bench/cron
gives 'bound-add bound-cancel bound-cpu' native ktriggerd bound 10 build/bench/bound
gives 'add-file watch watch-json' counted ktrigctl lines 10 build/bench/lines
gives 'job-burst job-start' counted ktriggerd job-burst,job-start 2 build/bench/daemon

run build/bench/cluster native ktriggerd claim-2-nodes 1
like "an unknown workload is refused" "$status $err" '^2 .*usage.*claim-5-nodes'
run build/bench/bound native ktriggerd bound 10k
like "and so is a bad size" "$status $err" '^2 .*"10k" is not a number'
finish
