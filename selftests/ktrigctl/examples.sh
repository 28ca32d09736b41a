#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The examples of the manual pages, as they are printed.
. selftests/ktrigctl/helpers.sh

cleanup() {
	stop_daemon
	destroy_all
}

for page in ktrigctl.1 ktrigger-calendar.7; do
	sed -n '/^# EXAMPLES/,$p' docs/man/$page.scd >"$tmp/page.scd"
	number=1
	while block=$(selftests/docs/shown "$tmp/page.scd" $number); do
		printf '%s\n' "$block" >"$tmp/example-$page-$number"
		number=$((number + 1))
	done
done

start_daemon
ln -s /bin/sh "$tmp/submit-orders"
PATH=$tmp:$PATH
for example in "$tmp"/example*; do
	if grep -q submit-orders "$example"; then
		# It has no end, so stop it once it waits.
		run strace -fo /dev/null -e 'inject=/poll|epoll_.*wait:signal=TERM' \
			sh -e "$example"
		wanted=143
	else
		run sh -e "$example"
		wanted=0
	fi
	is "$(head -n 1 "$example")" "$status" $wanted || note "$err"
done
finish
