#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# load, unload and status, with and without the module.
. selftests/ktrigctl/helpers.sh

limits=/sys/module/ktrigger/parameters
installed=/lib/modules/$(uname -r)

cleanup() {
	destroy_all 2>/dev/null
	rm -rf "$installed" /etc/modprobe.d
	ktrigctl unload
	insmod "$KTRIGGER_MODULE"
}

run ktrigctl status
like "status names the engine" "$out" '^Engine +kernel$'
like "and the version" "$out" "^Module +$(cat /sys/module/ktrigger/version)\$"
is "and the limits" "$(echo "$out" | tr -d , | awk '/^triggers/ { print $2, $3, $4 }')" \
	"$(cat $limits/user_triggers $limits/root_triggers $limits/total_triggers |
		paste -sd ' ')"
like "a denied device" "$(as carol ktrigctl status)" '^Reason .*group'
check "loading twice is no error" ktrigctl load
refused "unless it would ignore a parameter" 1 'loaded already' \
	ktrigctl load user_triggers=5

ktrigctl create orders
ktrigctl add orders --in 1h >/dev/null
refused "unload names the schedules" 1 'schedule orders, with 1 trigger:' \
	ktrigctl unload
ktrigctl destroy orders
exec 7</dev/ktrigger
refused "and the processes" 1 "process $$ " ktrigctl unload
exec 7<&-
refused "unload needs root" 1 'only root.*sudo' as alice ktrigctl unload

check "unload" ktrigctl unload
check "removes the device" [ ! -e /dev/ktrigger ]
check "unloading twice is no error" ktrigctl unload
run ktrigctl status
like "status falls back" "$status $out" '^0 Engine +process$'
like "and says what to do" "$out" '^Reason .*ktrigctl load'
check "wait works without the module" [ -n "$(ktrigctl wait --in 1ms)" ]
refused "unless told not to" 1 'ktrigctl load' \
	env KTRIGGER_ENGINE=kernel ktrigctl wait --in 1ms
refused "create needs it" 1 'ktrigctl load' ktrigctl create q
refused "list needs it" 1 'ktrigctl load' ktrigctl list

refused "load needs root" 1 'only root.*sudo' as alice ktrigctl load
refused "or its capability" 1 CAP_SYS_MODULE \
	setpriv --bounding-set -sys_module ktrigctl load
refused "a missing file" 1 'cannot read.*No such file' ktrigctl load none.ko
refused "another file" 1 'not the module' ktrigctl load /etc/passwd
refused "an unknown parameter" 2 "no parameter 'user_trigger'" \
	ktrigctl load user_trigger=5
refused "a parameter with no value" 2 'not PARAMETER=VALUE' \
	ktrigctl load "$KTRIGGER_MODULE" user_triggers
refused "a bad value" 2 'bad value' ktrigctl load user_triggers=many
cp "$KTRIGGER_MODULE" "$tmp/other.ko"
at=$(strings -t d "$tmp/other.ko" | awk '/ vermagic=/ { print $1; exit }')
printf 'vermagic=5.0 smp ' | dd of="$tmp/other.ko" bs=1 seek="$at" conv=notrunc \
	2>/dev/null
series=$(uname -r | cut -d. -f1,2)
refused "another kernel's module" 1 \
	"not built for this kernel, $series.*headers" \
	ktrigctl load "$tmp/other.ko"
cp "$KTRIGGER_BUILD/bin/ktrigctl" "$tmp"
refused "no module at all" 1 "not built .* linux-headers-$series.*dkms" \
	"$tmp/ktrigctl" load

ktrigctl load user_triggers=7
is "load finds the build tree's" "$(value user_triggers status)" 7
ktrigctl unload
ktrigctl load "$KTRIGGER_MODULE" user_triggers=8
is "or takes a file" "$(value user_triggers status)" 8
ktrigctl unload

mkdir /etc/modprobe.d
echo 'options ktrigger user_triggers=5 user_schedules=6' >/etc/modprobe.d/limits.conf
cp "$KTRIGGER_MODULE" "$tmp/renamed.ko"
ktrigctl load "$tmp/renamed.ko" user_triggers=7
is "modprobe.d's options apply to a file of any name, and come first" \
	"$(cat $limits/user_schedules $limits/user_triggers | paste -sd ' ')" '6 7'
ktrigctl unload

mkdir -p "$installed/updates" "$tmp/kmod"
cp "$KTRIGGER_MODULE" "$installed/updates"
cp "$(command -v kmod)" "$tmp/kmod/depmod"
"$tmp/kmod/depmod" 2>/dev/null
"$tmp/ktrigctl" load user_triggers=9
is "or finds the installed one" "$(value user_triggers status)" 9
ktrigctl unload
for rule in true false; do
	echo "install ktrigger $rule" >/etc/modprobe.d/forbid.conf
	refused "a rule that runs $rule instead" 1 "modprobe.d runs '$rule'" \
		"$tmp/ktrigctl" load
done
finish
