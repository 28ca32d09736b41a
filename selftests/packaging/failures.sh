#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each usual failure, brought about for real, says what docs/install.md quotes
# and what to do. It has a guest of its own, as a lockdown cannot be undone.

[ -n "${KTRIGGER_MODULE:-}" ] ||
	exec tools/vm/run --no-module --program setpriv --file selftests/tap.sh \
		--file docs/install.md --file "$0" "$0"

. selftests/tap.sh

# says NAME WORDS ADVICE COMMAND...
says() {
	name=$1 words=$2 advice=$3
	shift 3
	run "$@"
	like "$name" "$status $err" "^1 .*$words.*$advice"
	echo "$words" >>"$tmp/seen"
}

says "no module" '/dev/ktrigger is missing' 'sudo ktrigctl load' ktrigctl list
cp build/bin/ktrigctl "$tmp"
says "no headers" 'the module is not built for this kernel' linux-headers- \
	"$tmp/ktrigctl" load
says "no daemon" 'cannot reach ktriggerd' 'systemctl.* ktriggerd' ktrigctl job list

check "the module loads" ktrigctl load
says "not in the group" 'permission to open /dev/ktrigger is denied' \
	'join the group ktrigger' setpriv --reuid carol ktrigctl list
ktrigctl unload

# These are the two switches that Secure Boot throws.
mount -t securityfs securityfs /sys/kernel/security
echo integrity >/sys/kernel/security/lockdown
says "lockdown" 'Secure Boot' 'only signed.*mokutil --import' ktrigctl load
echo 1 >/sys/module/module/parameters/sig_enforce
says "enforced signatures" 'Secure Boot' 'mokutil --import' ktrigctl load
like "for the key" "$err" 'a key that it trusts'

# shellcheck disable=SC2016 # those are Markdown's backquotes
is "the manual lists these" \
	"$(sed -n '/^| It says/,$ s/^| `\([^`]*\)`.*/\1/p' docs/install.md | sort)" \
	"$(sort -u "$tmp/seen")"
finish
