#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Every test that docs/guarantees.md names is there.
. selftests/tap.sh

grep -oE '[a-z/]+/[a-z_-]+\.(c|sh)(:[a-z_]+)?' docs/guarantees.md |
	sort -u >"$tmp/cited"

while read -r cited; do
	file=selftests/${cited%:*}
	case $cited in
	*:*) check "$cited" grep -qE "^TEST.*[( ]${cited#*:}\)" "$file" ;;
	*) check "$cited" test -f "$file" ;;
	esac
done <"$tmp/cited"
finish
