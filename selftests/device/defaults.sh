#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The module's limits are those that docs/guarantees.md gives.
. selftests/tap.sh

quarter=$(awk '/^MemTotal/ { print int($2 / 4096) }' /proc/meminfo)

for name in triggers schedules rate memory; do
	is $name "$(cd /sys/module/ktrigger/parameters &&
		cat user_$name root_$name total_$name | tr '\n' '|')" \
		"$(grep "^| .$name. " docs/guarantees.md | cut -d '|' -f 3-5 |
			sed "s/a quarter of RAM/$quarter/" | tr -d ' ,')|"
done
finish
