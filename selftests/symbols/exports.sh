#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# libktrigger.so exports its public names alone, and needs only the C library.
. selftests/tap.sh

library=build/lib/libktrigger.so

is "exports" "$(nm -D --defined-only $library |
	awk '$2 != "A" { sub(/_.*/, "_", $3); print $3 }' | sort -u)" ktrigger_
is "dependencies" "$(objdump -p $library |
	awk '$1 == "NEEDED" && $2 !~ /^ld-/ { print $2 }')" libc.so.6
is "the tools include none of its private headers" \
	"$(grep -rE '#include ".*\.\./lib/' tools)" ""

# The daemon's client is another library.
for header in lib/include/ktrigger/*.h; do
	header=${header#lib/include/}
	[ "$header" != ktrigger/client.h ] || continue
	check "<ktrigger.h> includes $header" \
		grep -qF "<$header>" lib/include/ktrigger.h
done
finish
