#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What make demo runs in the guest, given a file of timeouts. $SCREEN is the
# host's terminal type, if it has a terminal.
set -e
export TERM="${SCREEN:-dumb}"
timeouts=$1

# Two serial ports would not keep the streams in order.
exec 2>&1

say() {
	printf '\n# %s\n' "$1"
}

show() {
	printf '$ %s\n' "$1"
	eval "$1"
}

say "Load the module into Linux $(uname -r)."
show 'ktrigctl load'
show 'ktrigctl status'

say "Wait for a periodic trigger. Its due times never drift."
show 'ktrigctl wait --every 250ms --count 3'

say "Hand the kernel a million timeouts. They outlive the process that adds them."
show 'ktrigctl create sessions --clock boottime'
show "ktrigctl add sessions --file $timeouts"

say "Add one that is due sooner, and let another process take its firings."
show 'ktrigctl add sessions --in 1s --every 200ms --cookie 42'
show 'ktrigctl watch sessions --count 3'

say "The million lie unsorted in wide buckets until their time draws near."
show 'ktrigctl status sessions'

say "Tidy up."
show 'ktrigctl destroy sessions'
show 'ktrigctl unload'

say "This CPU is emulated and slow. For real figures see docs/performance.md."
