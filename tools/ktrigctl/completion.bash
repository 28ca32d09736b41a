# SPDX-License-Identifier: GPL-2.0 OR MIT
# bash completion for ktrigctl. Commands, options and names come from asking it.
# shellcheck shell=bash

# Offers the lines of the input that start with the word in hand. Other users
# choose some of the names, so they are quoted, and kept from compgen -W.
_ktrigctl_offer() {
	local line

	while IFS= read -r line; do
		printf -v line %q "$line"
		[[ $line != "$cur"* ]] || COMPREPLY+=("$line")
	done
	__ltrim_colon_completions "$cur"
}

_ktrigctl_ask() {
	"${words[0]/#\~/$HOME}" "$@" 2>/dev/null
}

# The first column of a table, unless it is too long to choose from.
_ktrigctl_column() {
	_ktrigctl_offer < <(_ktrigctl_ask "$@" | awk -v most=20000 '
		NR > most { exit }
		NR > 1 { names[NR] = $1 }
		END { if (NR <= most) for (i in names) print names[i] }')
}

# The commands, or those of the family $1.
_ktrigctl_commands() {
	_ktrigctl_offer < <(_ktrigctl_ask --help |
		sed -n "s/^  ${1:+$1 }\([a-z]\+\) .*/\1/p" | uniq)
}

# Those that start a line of the help, or stand in its usage lines.
_ktrigctl_options() {
	_ktrigctl_offer < <(_ktrigctl_ask "$@" --help |
		grep -oE -e '^Usage:.*' -e '^ +or:.*' -e '^  (-., )?--[a-z-]+' |
		grep -oE -e '--[a-z][a-z-]*' -e ' \[?-H' | tr -d ' [' |
		sort -u - <(printf '%s\n' --help --json))
}

# Completes the value of the option $1.
_ktrigctl_value() {
	case $1 in
	--clock) _ktrigctl_offer < <(printf '%s\n' realtime monotonic boottime tai) ;;
	--file) _filedir ;;
	--group) _ktrigctl_offer < <(compgen -g) ;;
	--plugins) _filedir -d ;;
	--zone)
		_ktrigctl_offer < <(awk '$1 == "Z" { print $2 } $1 == "L" { print $3 }' \
			"${TZDIR:-/usr/share/zoneinfo}/tzdata.zi" 2>/dev/null)
		;;
	-H | --host) _known_hosts_real -a -- "$cur" ;;
	esac
}

_ktrigctl_takes_value() {
	case $1 in
	--at | --clock | --cookie | --count | --cron | --every | --file | --from | \
		--group | --host | -H | --in | --mode | --plugins | --schedule | \
		--set | --slack | --zone) ;;
	*) return 1 ;;
	esac
}

# Completes an operand, given those before it: the command's name comes first.
_ktrigctl_operand() {
	case $#:$* in
	0: | 1:help) _ktrigctl_commands ;;
	1:job | 2:'help job') _ktrigctl_commands job ;;
	1:status | 1:destroy | 1:pause | 1:resume | 1:add | 1:move | 1:cancel | \
		1:list | 1:watch) _ktrigctl_column list ;;
	2:'move '* | *:'cancel '*) _ktrigctl_column list "$2" ;;
	2:'job history' | 2:'job run' | 2:'job pause' | 2:'job resume' | 2:'job remove')
		# A key press should not log in to another machine.
		[[ $remote ]] || _ktrigctl_column job list
		;;
	1:load) _filedir ko ;;
	*:check*) _filedir ;;
	esac
}

_ktrigctl() {
	# shellcheck disable=SC2034 # _init_completion sets them all
	local cur prev words cword split
	local i remote='' operands=()

	_init_completion -s -n :@ || return
	for ((i = 1; i < cword; i++)); do
		case ${words[i]} in
		--)
			_ktrigctl_command_line
			return
			;;
		-H* | --host*) remote=yes ;;
		-*) ;;
		*) _ktrigctl_takes_value "${words[i - 1]}" || operands+=("${words[i]}") ;;
		esac
	done

	if _ktrigctl_takes_value "$prev"; then
		_ktrigctl_value "$prev"
	elif [[ $cur != -* ]]; then
		_ktrigctl_operand "${operands[@]}"
	elif [[ ${operands[0]-} = job ]]; then
		_ktrigctl_options "${operands[@]:0:2}"
	else
		_ktrigctl_options "${operands[@]:0:1}"
	fi
}

# What follows -- is another command's to complete.
_ktrigctl_command_line() {
	local i=1

	while [[ ${COMP_WORDS[i++]} != -- ]]; do :; done
	_command_offset "$i"
}

complete -F _ktrigctl ktrigctl
