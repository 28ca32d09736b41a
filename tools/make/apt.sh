# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the set-up scripts share for talking to apt.
# shellcheck shell=sh

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	else
		sudo "$@"
	fi
}

# need_root ADVICE: gives up with that advice unless as_root can work.
need_root() {
	[ "$(id -u)" = 0 ] || command -v sudo >/dev/null || {
		echo "There is no sudo here. Run as root: $1" >&2
		exit 1
	}
}

# Runs a command that fails if apt's lists are missing or out of date.
with_fresh_lists() {
	command -v apt-get >/dev/null || {
		echo "This is not Debian: there is no apt-get for: $*" >&2
		exit 1
	}
	"$@" 2>/dev/null && return
	need_root "apt-get update"
	echo "Updating the package lists" >&2
	# apt refuses to wait for another update.
	as_root flock /var/lib/apt/lists apt-get update -qq
	"$@"
}
