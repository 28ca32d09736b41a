#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The packages go onto a running machine whose kernel has no headers.
. selftests/packaging/guest/user.sh

check "after the purge no module is loaded" test ! -e /sys/module/ktrigger
groupdel ktrigger

works "the packages install, and say what is missing" root \
	'dpkg -i /srv/build/deb/*.deb' 'kernel headers'
check "the group is made" getent group ktrigger
advises "no headers" root 'ktrigctl load' "linux-headers-$(uname -r | tr + .)"
is "the daemon starts without the module" "$(daemon_engine)" process
try_job third
works "and ktrigctl waits without it" carol 'ktrigctl wait --in 1ms'
finish
