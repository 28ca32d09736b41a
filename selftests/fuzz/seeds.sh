#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Every fuzz target holds on its seeds, among which are the faults it has found.
. selftests/tap.sh

for file in selftests/fuzz/seeds/*; do
	target=${file##*/}
	selftests/fuzz/sow "$target" "$tmp/$target"
	for seed in "$tmp/$target"/*; do
		check "$target ${seed##*/}" \
			"$KTRIGGER_BUILD/fuzz/$target/replay" <"$seed"
	done
done
finish
