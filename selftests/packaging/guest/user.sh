# SPDX-License-Identifier: GPL-2.0 OR MIT
# What a new user tries, however ktrigger was installed. alice is in the group,
# and carol is not.
# shellcheck shell=sh
. selftests/tap.sh

export DEBIAN_FRONTEND=noninteractive

# as USER LINE: sets $status, $out and $err.
as() {
	run runuser -l "$1" -c "$2"
}

# works NAME USER LINE [REGEX]
works() {
	as "$2" "$3"
	like "$1" "$status $(echo "$out $err" | tr '\n' ' ')" "^0 .*${4:-}"
}

# advises NAME USER LINE REGEX: it fails, and says what to do.
advises() {
	as "$2" "$3"
	like "$1" "$status $err" "^1 .*$4"
	note "$err"
}

# ran USER JOB: waits for it to succeed.
ran() {
	runuser -u "$1" -- timeout 300 sh -c "
		until ktrigctl job history $2 --json | grep -q '\"ok\"'; do
			sleep 1
		done"
}

daemon_pid() {
	systemctl show --value -p MainPID ktriggerd
}

daemon_engine() {
	if [ -n "$(find "/proc/$(daemon_pid)/fd" -lname /dev/ktrigger)" ]; then
		echo kernel
	else
		echo process
	fi
}

try_module() {
	udevadm settle --timeout 600
	check "services can wait for the device" systemctl start dev-ktrigger.device
	is "no unit failed at boot" "$(systemctl --failed --no-legend)" ""
	is "the device is the group's" "$(stat -c '%a %U:%G' /dev/ktrigger)" \
		"660 root:ktrigger"
	like "DKMS built the module for this kernel" \
		"$(dkms status -k "$(uname -r)")" '^ktrigger/.*: installed$'
	like "and signed it" "$(modinfo -F signer ktrigger)" DKMS
	is "the module's version is ktrigctl's" \
		"ktrigctl $(cat /sys/module/ktrigger/version)" "$(ktrigctl --version)"
	is "the daemon started after the module" "$(daemon_engine)" kernel
	works "a member uses a named schedule" alice 'ktrigctl create mine &&
		ktrigctl add mine --in 10ms --cookie 4711 &&
		ktrigctl watch mine --count 1 && ktrigctl destroy mine' 4711
}

try_job() {
	works "a user adds a job" alice "ktrigctl job add $1 --in 1s -- touch $1"
	check "it runs" ran alice "$1"
	is "as that user" "$(stat -c %U "/home/alice/$1")" alice
}

# try_development EXAMPLES
try_development() {
	works "an example compiles with pkg-config" alice \
		"cc -o every $1/every.c \$(pkg-config --cflags --libs ktrigger)"
	works "and runs on the module" alice 'KTRIGGER_ENGINE=kernel ./every' \
		'tick at 20 s'
	works "man finds the pages" alice \
		'man -w ktrigger libktrigger ktrigctl ktrigger-jobs ktriggerd'
	works "bash finds the completion" alice 'bash -c "
		. /usr/share/bash-completion/bash_completion
		__load_completion ktrigctl; complete -p ktrigctl"' 'complete .*-F'
}

# leftovers: all that bears the name, but for the tests' and users' own.
leftovers() {
	find / -xdev \( -path /srv -o -path /mnt -o -path /home -o -path /tmp \) \
		-prune -o \( -name '*ktrigger*' -o -name '*ktrigctl*' \) -print -prune |
		sort | xargs
}
