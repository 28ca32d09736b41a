#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Links lead somewhere, and no document or ioctl is left out.
. selftests/tap.sh

# links FILE: the paths that it links to, from the top.
links() {
	grep -o '](\([^)#:]*\)[)#]' "$1" | tr -d '()#]' |
		sed "s|^|$(dirname "$1")/|; s|^\./||"
}

for page in README.md docs/*.md; do
	is "the links of $page" "$(links "$page" | while read -r path; do
		test -e "$path" || echo "$path"
	done)" ""
done

is "the README lists every document" \
	"$(printf '%s\n' docs/*.md docs/man/* | grep -vxF "$(links README.md)")" ""

ioctls() {
	grep -o 'KTRIGGER_IOC_[A-Z]*' "$1" | grep -v MAGIC | sort -u
}
is "ktrigger(4) names every ioctl" "$(ioctls docs/man/ktrigger.4.scd)" \
	"$(ioctls uapi/linux/ktrigger.h)"
finish
