#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Every fuzz target holds on its seeds, among which are the faults it has found.
. selftests/tap.sh

for file in selftests/fuzz/seeds/*; do
	target=${file##*/}
	replay=$KTRIGGER_BUILD/fuzz/$target/replay
	is "$target has no call that starts a program" "$(nm -uj "$replay" |
		grep -E '^(f?exec[lv].*|v?fork|clone|posix_spawnp?|system|popen|dlopen)(@|$)')" ''
	selftests/fuzz/sow "$target" "$tmp/$target"
	for seed in "$tmp/$target"/*; do
		check "$target ${seed##*/}" "$replay" <"$seed"
	done
done
finish
