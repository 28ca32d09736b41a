#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the library promises never to do, read from its symbols.
. selftests/tap.sh

library=build/lib/libktrigger.a
imports=$(nm -u $library | awk '{ print $2 }' |
	sed -E 's/^__(.*)_chk$/\1/' | sort -u)

# never WHAT REGEX
never() {
	is "it never $1" "$(echo "$imports" | grep -Ex "$2")" ""
}

like "its imports can be read" "$imports" '^malloc$'
never prints 'std(out|err)|v?d?printf|puts|putchar|perror|v?(syslog|warnx?)'
never "ends the program" 'abort|_?exit|raise|v?errx?|error|__assert_fail'
never "changes the process" 'signal|sigaction|(set|put|unset)env|setlocale|chdir'
never "uses the C library's zone" 'tzset|localtime(_r)?|mktime|ctime(_r)?'
never "uses the C library's state" 'strtok|s?rand(om)?|gmtime|getpw(nam|uid)'

# .data.rel.ro is constant once loaded.
variables=$(objdump -t $library |
	awk '/ \.t?(data|bss)/ && !/\.data\.rel\.ro/ && $NF !~ /^\./')
is "it has no variable outside its objects" "$variables" ""
finish
