#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# bash completion, against live schedules and a running daemon.
. selftests/ktrigctl/helpers.sh
# shellcheck source=/dev/null
. "$KTRIGGER_BUILD/selftests/ktrigctl/bash_completion"
. tools/ktrigctl/completion.bash

cleanup() {
	stop_daemon
	destroy_all
}

# offers WANTED LINE: what Tab offers at the end of "ktrigctl LINE".
offers() {
	local COMP_LINE="ktrigctl $2" COMP_POINT COMP_WORDS COMP_CWORD COMPREPLY=()
	local spaced=${COMP_LINE//[=:]/ & }

	read -ra COMP_WORDS <<<"$spaced"
	[[ $COMP_LINE != *' ' ]] || COMP_WORDS+=('')
	COMP_POINT=${#COMP_LINE} COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
	_ktrigctl 2>/dev/null
	is "after '$2'" "$(printf '%s\n' "${COMPREPLY[@]}" | sort -u | paste -sd ' ')" "$1"
}

start_daemon
ktrigctl job add backup --every 1d -- true >/dev/null
ktrigctl job add 'r&d' --every 1d -- true >/dev/null
ktrigctl create leases
ktrigctl create retries
id=$(ktrigctl add retries --in 1h)

offers 'wait watch' 'wa'
offers 'job' '--json j'
offers 'reload remove resume' 'job re'
offers '--clock --group --help --json --mode --slack --wake' 'create q -'
offers '--output' 'job history backup --o'
offers 'boottime' 'create q --clock b'
offers 'tai' 'create q --clock=t'
offers 'Europe/London' 'next @daily --zone Europe/Lon'
offers '' 'add retries --in '

offers 'leases retries' 'watch '
offers 'retries' 'add --at 17:00 r'
offers '' 'watch retries '
offers "$id" 'move retries '
offers "$id" 'cancel retries 5 '
offers 'backup r\&d' 'job pause '
offers '' '-H localhost job pause '

offers "$tmp/log" "add retries --file $tmp/l"
offers "$tmp/log" "check --crontab one $tmp/l"
offers 'ktrigctl' 'run --at 17:00 -- ktrigc'
finish
