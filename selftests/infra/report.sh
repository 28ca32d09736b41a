#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The runner passes a test program only if it ran all its plan and said "ok".
. selftests/tap.sh

top=$PWD
cd "$tmp" || exit

report() {
	run awk -f "$top/selftests/report.awk" "$@"
	verdict="$status: $(printf '%s\n' "$out" | tail -n 1)"
}

# judged NAME PASSED FAILED SCRIPT
judged() {
	printf '#!/bin/sh\n. "%s"\n%s\n' "$top/selftests/tap.sh" "$4" >program
	chmod +x program
	"$top/selftests/run" host program >log 2>&1
	report log
	is "$1" "$verdict" "$(($3 > 0)): $2 passed, $3 failed"
}

judged "passes are counted" 3 0 'check a true; is b 1 1; like c ab ^a; finish'
judged "each helper can fail" 0 3 'check a false; is b 1 2; like c a ^b; finish'
like "a failure's output is shown" "$out" '^# wanted: 2'
judged "a skip fails" 0 1 'pass "a # SKIP no device"; finish'
judged "skipping everything fails" 0 1 'echo "1..0 # SKIP no device"'
judged "a missing plan fails" 1 1 'pass a'
judged "a short run fails" 1 1 'echo 1..2; pass a'
judged "a crash after the last test fails" 1 1 'echo 1..1; pass a; kill -SEGV $$'
judged "bailing out fails" 1 1 'pass a; echo "Bail out!"; finish'
judged "silence fails" 0 1 true
TEST_TIMEOUT=1 judged "a hang fails" 0 1 'sleep 600'

printf '%s\n' '@@ begin 6.1 a' 1..1 'ok 1' '@@ end 0 0' 'BUG: planted' \
	'@@ guest 6.1 125' >log
report log
is "a guest that fails after its tests fails" "$verdict" "1: 1 passed, 1 failed"
like "the kernel's words are shown" "$out" '^BUG: planted'

printf '%s\n' '@@ begin 6.1 a' 1..1 'ok 1' >log
report log
is "a log that stops short fails" "$verdict" "1: 1 passed, 1 failed"

report /dev/null
is "no tests at all fails" "$verdict" "1: 0 passed, 1 failed"
finish
