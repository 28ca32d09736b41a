#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What make demo runs, with fewer timeouts.
. selftests/ktrigctl/helpers.sh

cleanup() {
	destroy_all 2>/dev/null
	ktrigctl load "$KTRIGGER_MODULE" 2>/dev/null
}

ktrigctl unload
yes '+1h	1' | head -n 1000 >"$tmp/timeouts"
run tools/demo/demo.sh "$tmp/timeouts"
is "the demo runs to its end" "$status" 0 || note "$out"
like "on the kernel engine" "$out" '^Engine +kernel$'
is "and prints firings" "$(echo "$out" | grep -Ec '^[0-9]+ +42 +[0-9]+\.[0-9]{9} ')" 3
like "and the buckets" "$out" ' wide +1,00[01] '
check "and unloads the module" [ ! -e /dev/ktrigger ]
finish
