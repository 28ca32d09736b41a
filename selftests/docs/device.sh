#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The README's session, and the program in ktrigger(4).
. selftests/tap.sh

# Ids and times differ from run to run, and only a terminal gets a heading.
shape() {
	awk '/^[0-9]/ { print NF, $2; next } !/^ID / { print }'
}

selftests/docs/shown README.md console >"$tmp/session"
sed -n 's/^\$ //p' "$tmp/session" >"$tmp/commands"
run sh -e "$tmp/commands"
is "the session works" "$status:$err" 0:
is "and prints what is shown" "$(echo "$out" | shape)" \
	"$(grep -v '^\$ ' "$tmp/session" | shape)"

run build/selftests/docs/periods
is "the manual's program counts its periods" "$status $out" "0 5 periods"
finish
