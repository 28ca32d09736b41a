# SPDX-License-Identifier: GPL-2.0 OR MIT
# Writing a file and asking ktrigctl check about it.
# shellcheck shell=sh
. selftests/tap.sh

umask 022
export TZ=UTC
cd "$tmp" || exit

# examine [OPTION]: checks standard input, saved as the file "f".
examine() {
	cat >f
	run ktrigctl check --json "$@" f
}

# fields FILTER: what jq makes of each job that was printed.
fields() {
	printf '%s\n' "$out" | jq -r "$1"
}

# names: the jobs' names, on one line.
names() {
	fields .name | paste -sd' ' -
}
