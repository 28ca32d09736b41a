# SPDX-License-Identifier: GPL-2.0 OR MIT
# Ways to ask a ktriggerd about the hosts of probe.so.
# shellcheck shell=sh
. selftests/daemon/lib.sh

# status_is JOB REGEX
status_is() {
	listed "$1" .status | grep -Eq -- "$2"
}

# host_of JOB: its pid.
host_of() {
	listed "$1" .status | sed 's/.*pid=\([0-9]*\).*/\1/'
}
