#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# stall stops what its command starts, lets it go on, and passes its status.
. selftests/tap.sh

cat >"$tmp/child" <<'END'
echo $$ >"$1/pid"
while [ -e "$1/pid" ]; do sleep 0.1; done
END

is_stalled() {
	[ -s "$tmp/pid" ] && grep -q 'tracing stop' "/proc/$(cat "$tmp/pid")/status"
}

# shellcheck disable=SC2016 # the command expands it
"$KTRIGGER_BUILD/selftests/stalls/stall" 20 \
	sh -c 'sh "$0/child" "$0"; exit 7' "$tmp" &
check "the command's child is stalled" eventually is_stalled
rm "$tmp/pid"
wait $!
is "it goes on, and the command's status is kept" $? 7
finish
