# SPDX-License-Identifier: GPL-2.0 OR MIT
# Tells the running system about the installed files, as a package's scripts
# would. It loads nothing and starts nothing. A container has neither systemd
# nor DKMS, and can still use the library and the tools.
# shellcheck shell=sh

PATH=$PATH:/usr/sbin:/sbin

# DKMS runs a make of its own, which must not inherit our variables.
unset MAKEFLAGS MAKELEVEL

have() {
	command -v "$1" >/dev/null
}

under_systemd() {
	[ -d /run/systemd/system ]
}

refresh_system() {
	ldconfig
	! under_systemd || systemctl daemon-reload
	[ ! -S /run/udev/control ] || udevadm control --reload
}

# Every version, so that an older one is never built for a new kernel.
remove_module() {
	for module in $(dkms status -m ktrigger | sed 's/[,:].*//' | sort -u); do
		dkms remove "$module" --all
	done
}

install_module() {
	running=$(uname -r)
	remove_module
	dkms add --sourcetree "$PREFIX/src" "ktrigger/$VERSION"
	for headers in /lib/modules/*/build; do
		[ -d "$headers" ] || continue
		kernel=$(basename "${headers%/build}")
		# An old kernel that was left behind should not fail the whole.
		dkms install "ktrigger/$VERSION" -k "$kernel" ||
			[ "$kernel" != "$running" ]
	done
	[ -d "/lib/modules/$running/build" ] ||
		echo "This kernel has no headers, so it has no module yet:" \
			"install linux-headers-$running, and DKMS will build it." >&2
}

register() {
	groupadd --system --force ktrigger
	refresh_system
	if have dkms; then
		install_module
	else
		echo "There is no DKMS, so there is no module yet: install dkms and" \
			"this kernel's headers, then run 'make install' again." >&2
	fi
	cat <<-'END'
		Installed. Next, as root:
		  ktrigctl load                       each later boot loads it too
		  systemctl enable --now ktriggerd    to run jobs
		  usermod -aG ktrigger USER           who must then log in again
	END
}

unregister() {
	if [ -e "$UNITDIR/ktriggerd.service" ] && under_systemd; then
		systemctl disable --now ktriggerd
	fi
	if [ -d "$PREFIX/src/ktrigger-$VERSION" ] && have dkms; then
		remove_module
	fi
}
