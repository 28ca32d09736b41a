#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The VM runner passes a command's words, output and status, and no sick guest.
. selftests/tap.sh

vm() {
	run tools/vm/run --no-module --cpus 1 "$@"
}

# shellcheck disable=SC2016 # the guest expands them
vm --env 'A=b c' --cpus 3 sh -c 'echo "$A|$1"; nproc >&2; exit 7' sh "it's \$HOME"
is "arguments, CPUs, streams and status" "$status|$out|$err" "7|b c|it's \$HOME|3"

vm sh -c 'echo "<4>WARNING: planted" >/dev/kmsg'
is "a kernel warning fails" $status 125
like "the warning is shown" "$err" 'WARNING: planted'

vm poweroff -f
is "a guest that stops early fails" $status 125

vm --timeout 1 sleep 600
is "a hang fails" $status 124
finish
