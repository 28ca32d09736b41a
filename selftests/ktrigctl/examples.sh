#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The examples of the manual pages, as they are printed.
. selftests/ktrigctl/helpers.sh

cleanup() {
	stop_daemon
	destroy_all
}

# shellcheck disable=SC2016 # those are scdoc's backquotes
awk -v folder="$tmp" '
	/^# / { inside = $2 == "EXAMPLES" }
	inside && /^```/ { count += open = !open; next }
	open { gsub(/\\\\/, "\\"); print >(folder "/example" count) }
' docs/man/ktrigctl.1.scd docs/man/ktrigger-calendar.7.scd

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
