# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the set-up scripts share for talking to apt.
# shellcheck shell=sh

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif command -v sudo >/dev/null; then
		sudo "$@"
	else
		echo "There is no sudo here. Run as root: $*" >&2
		exit 1
	fi
}

# Runs a command that fails if apt's lists are missing or out of date.
with_fresh_lists() {
	("$@") 2>/dev/null && return
	echo "Updating the package lists" >&2
	as_root apt-get update -qq
	"$@"
}
