#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# coverage.sh TEST...: runs tests on the debug kernel, and fails unless they
# pass and reach 95% of the module's lines. build/coverage/module shows which.
set -eu

objects=$PWD/build/guest/debug/src/module
out=build/coverage/module

# In the guest: the tests report on one stream, and the counts go on the other.
if [ -n "${KTRIGGER_MODULE:-}" ]; then
	selftests/run debug "$@" >&2
	cd "/sys/kernel/debug/gcov$objects"
	# These files claim to be empty, which tar would believe.
	mkdir -p /tmp/counts/core
	find . -name '*.gcda' -exec sh -c 'cat "$1" >"/tmp/counts/$1"' sh {} \;
	exec tar -c -C /tmp/counts .
fi

rm -rf $out
mkdir -p $out
status=0
# shellcheck disable=SC2046 # one word an option
tools/vm/run --kernel debug --timeout 7200 --file selftests/run \
	$(printf -- '--file %s ' "$@") "$0" "$@" \
	>$out/counts.tar 2>$out/tests.log || status=$?
printf '\n@@ guest debug %d\n' $status >>$out/tests.log
awk -f selftests/report.awk $out/tests.log

tar -x -f $out/counts.tar -C "$objects"
cd $out
find "$objects" -name '*.gcda' -exec gcov --source-prefix "$objects" \
	--relative-only --preserve-paths {} + >gcov.log 2>&1
# Those of the kernel's own headers.
rm ./arch#* ./include#*

# A line that is inlined more than once is listed first for all of them.
awk -F: '$1 !~ /^ *-/ && $2 + 0 && !seen[FILENAME, $2 + 0]++ {
	lines++
	reached += $1 !~ /#####/
}
END {
	printf "%d of the module'\''s %d lines were reached: %.1f%%\n",
	       reached, lines, 100 * reached / lines
	exit reached < 0.95 * lines
}' ./*.gcov
