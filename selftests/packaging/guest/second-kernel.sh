#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The same machine on a kernel that was installed later. Then a purge.
. selftests/packaging/guest/user.sh

try_module
check "history is kept across boots" ran alice first
try_job second

works "the packages are purged" root "apt-get purge -y '?name(ktrigger)'"
is "the daemon has stopped" "$(daemon_pid)" 0
is "nothing is left" "$(leftovers)" ""

works "the headers are removed" root "dpkg --purge \
	linux-headers-6.12-cloud-amd64 linux-headers-$(uname -r)"
finish
