#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Links and names lead somewhere, and no document, header or ioctl is left out.
. selftests/tap.sh

# links FILE: the paths that it links to, from the top.
links() {
	grep -o '](\([^)#:]*\)[)#]' "$1" | tr -d '()#]' |
		sed "s|^|$(dirname "$1")/|; s|^\./||"
}

# lost_anchors FILE: its links to a heading that is not there.
lost_anchors() {
	grep -o ']([^):]*#[^)]*)' "$1" | tr -d '()]' | while read -r link; do
		target=$(dirname "$1")/${link%#*}
		test -f "$target" || target=$1
		sed -n 's/^##* //p' "$target" | tr 'A-Z ' a-z- |
			grep -qxF -- "${link#*#}" || echo "$link"
	done
}

for page in README.md docs/*.md; do
	is "the links of $page" "$(links "$page" | while read -r path; do
		test -e "$path" || echo "$path"
	done)$(lost_anchors "$page")" ""
done

is "the README lists every document" \
	"$(printf '%s\n' docs/*.md docs/man/* | grep -vxF "$(links README.md)")" ""

is "libktrigger(3) names every header" \
	"$(grep -o 'ktrigger/[a-z]*\.h' docs/man/libktrigger.3.scd | sort -u)" \
	"$(cd lib/include && printf '%s\n' ktrigger/*.h | sort)"

# Variables of the environment and the build, and tracepoints, are in no header.
{
	cat lib/include/ktrigger/*.h uapi/linux/ktrigger.h | grep -v '^ \*' |
		tr -cs '[:alnum:]_' '\n'
	printf 'KTRIGGER_%s\n' BUILD CASES DUE ENGINE JOB MISSED MODULE SENDMAIL \
		SOCKET VERSION
	sed -n 's/^TRACE_EVENT(\([a-z_]*\).*/\1/p' module/trace.h
} >"$tmp/declared"
# shellcheck disable=SC2016 # those are Markdown's backquotes
is "every name and field is declared" "$(
	grep -Eho '\b(ktrigger|KTRIGGER)_\w+|`\.[a-z_]+`' README.md docs/*.md docs/man/* |
		tr -d '`.' | grep -vxF -e c -e sh -e so -f "$tmp/declared"
)" ""

selftests/docs/shown docs/development.md sh | sed '/^finish/q' >"$tmp/sample"
is "the sample test passes" "$(sh "$tmp/sample" | grep -c '^ok')" 2

ioctls() {
	grep -o 'KTRIGGER_IOC_[A-Z]*' "$1" | grep -v MAGIC | sort -u
}
is "ktrigger(4) names every ioctl" "$(ioctls docs/man/ktrigger.4.scd)" \
	"$(ioctls uapi/linux/ktrigger.h)"
finish
