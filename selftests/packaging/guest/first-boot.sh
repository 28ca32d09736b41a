#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The first boot after the packages were installed.
. selftests/packaging/guest/user.sh

jobs=/etc/ktrigger/jobs.d

try_module
try_job first
try_development /usr/share/doc/libktrigger-dev/examples
advises "outside the group" carol 'ktrigctl create hers' 'join the group.*ktrigger'

works "a plugin compiles into its folder" root "cc -shared -fPIC \
	-o \$(pkg-config --variable plugindir ktrigger)/counter.so \
	/usr/share/doc/libktrigger-dev/examples/plugins/counter.c"
printf '[job.count]\nevery = 5s\npluginName = counter\n' >$jobs/site.conf
check "a job file is taken on reload" systemctl reload ktriggerd
check "and its plugin runs" ran root count
rm $jobs/site.conf /usr/lib/ktrigger/plugins/counter.so

echo '[job.broken' >$jobs/broken.conf
run systemctl reload ktriggerd
is "a reload with errors fails, and the daemon stays" \
	"$status $(systemctl is-active ktriggerd)" "1 active"
rm $jobs/broken.conf

# start_long NAME: a job that runs until NAME.end exists.
start_long() {
	as alice "ktrigctl job add $1 --in 1ms -- sh -c \
		'touch $1; until [ -e $1.end ]; do sleep 1; done'"
	eventually test -e "/home/alice/$1"
}

start_long upgraded
works "the tools are upgraded" root 'dpkg -i /srv/build/deb/ktrigger_*.deb'
touch /home/alice/upgraded.end
check "a job outlives that" ran alice upgraded

# shellcheck disable=SC2317 # eventually calls it
restarted() {
	systemctl -q is-active ktriggerd && [ "$(daemon_pid)" != "$1" ]
}

start_long crashed
pid=$(daemon_pid)
kill -KILL "$pid"
check "systemd restarts a crashed daemon" eventually restarted "$pid"
touch /home/alice/crashed.end
check "a job outlives that too" ran alice crashed

check "the daemon stops" systemctl stop ktriggerd
advises "no daemon" alice 'ktrigctl job list' 'systemctl.* ktriggerd'
works "the module unloads" root 'ktrigctl unload'
advises "no module" alice 'ktrigctl create mine' 'sudo ktrigctl load'
advises "not root" alice 'ktrigctl load' 'sudo ktrigctl load'
works "the installed module loads" root 'ktrigctl load && udevadm settle'
works "for the group again" alice 'ktrigctl status --json' '"engine": *"kernel"'

# These are the two switches that Secure Boot throws.
ktrigctl unload
echo integrity >/sys/kernel/security/lockdown
advises "lockdown" root 'ktrigctl load' 'Secure Boot.*mokutil --import'
echo 1 >/sys/module/module/parameters/sig_enforce
advises "enforced signatures" root 'ktrigctl load' 'Secure Boot.*mokutil --import'
check "the key that it names is there" test -f "$(echo "$err" | grep -o '/[a-z/]*mok.pub')"
finish
