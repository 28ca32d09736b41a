#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# make install from a clone that is gone, on a kernel that was installed later.
. selftests/packaging/guest/user.sh

try_module
try_job first
try_development /usr/local/share/doc/ktrigger/examples

works "another clone uninstalls it" root \
	'git clone -q file:///srv /tmp/clone && make -C /tmp/clone uninstall'
is "the daemon has stopped" "$(daemon_pid)" 0
is "only job files and history are left" "$(leftovers)" \
	"/etc/ktrigger /var/lib/ktrigger"
finish
