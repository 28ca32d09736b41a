#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Other users' schedules, as USER/NAME.
. selftests/ktrigctl/helpers.sh

cleanup() {
	destroy_all
	chown 0:0 /dev/ktrigger
	chmod 600 /dev/ktrigger
}
chgrp ktrigger /dev/ktrigger
chmod 660 /dev/ktrigger

as alice ktrigctl create secret
as alice ktrigctl create news --mode 0640 --group ktrigger
as alice ktrigctl create inbox --mode 0622

is "a user's own names are bare" \
	"$(as alice ktrigctl list | awk '{ print $1 }' | paste -sd ' ')" \
	'NAME inbox news secret'
is "others see what the mode grants" \
	"$(as bob ktrigctl list | awk '{ print $1 }' | paste -sd ' ')" \
	'NAME alice/inbox alice/news'
refused "and cannot find the rest" 1 secret as bob ktrigctl status alice/secret
refused "a bare name is one's own" 1 news as bob ktrigctl list news

as bob ktrigctl add alice/inbox --at @1 --cookie 3 >/dev/null
is "write lets another user add" "$(value cookie list 1000/inbox)" 3
refused "but not watch" 1 'mode|denied' as bob ktrigctl watch alice/inbox
ktrigctl add alice/news --at @1 --cookie 4 >/dev/null
is "read lets them watch" \
	"$(as bob ktrigctl watch alice/news --count 1 --json | values cookie)" 4
refused "but not add" 1 'mode|denied' as bob ktrigctl add alice/news --in 1s
for command in pause resume destroy; do
	refused "nor $command" 1 "only its owner or root may $command" \
		as bob ktrigctl $command alice/news
done
check "root may" ktrigctl destroy alice/news

refused "waking needs a capability" 1 CAP_WAKE_ALARM \
	as alice ktrigctl create alarm --wake
ktrigctl create alarm --wake --mode 0666
refused "to add as well" 1 CAP_WAKE_ALARM as alice ktrigctl add root/alarm --in 1h
refused "the device is the group's" 1 'group' as carol ktrigctl list
finish
