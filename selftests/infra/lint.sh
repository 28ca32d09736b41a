#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each linter rejects a fault planted in a tree that holds nothing else.
. selftests/tap.sh

mkdir -p "$tmp/build" "$tmp/lib" "$tmp/uapi"
cp -r --parents Makefile .clang-* .checkpatch.conf module/version.h tools/make \
	tools/vm selftests/include "$tmp"
ln -s "$PWD/build/cache" "$tmp/build"
cd "$tmp" || exit
echo 'obj-m := module/planted.o' >Kbuild
licence='SPDX-License-Identifier: GPL-2.0 OR MIT'

# The real tree has been set up already.
lint() {
	# A file written in the same tick as its stamp would look checked.
	rm -rf build/lint
	run env -u MAKEFLAGS make lint FILES="$1" KERNELS=6.12 ready=
}

# rejected NAME FILE REGEX
rejected() {
	lint "$2"
	like "$1" "$status $(echo "$out $err" | tr '\n' ' ')" "^2 .*$3"
}

# function_of BODY
function_of() {
	printf '// %s\nint f(int *p)\n{\n%b\n}\n' "$licence" "$1" >lib/f.c
}

function_of '\treturn *p;'
lint lib
is "clean code passes" "$status $err" "0 "

function_of '\treturn  *p;'
rejected clang-format lib 'clang-format-violations'
function_of '\treturn (*p);'
rejected checkpatch lib 'RETURN_PARENTHESES'
function_of '\treturn 0;'
rejected "gcc's warnings" lib 'Werror=unused-parameter'
function_of '\treturn p ? 0 : *p;'
rejected clang-tidy lib 'core.NullDereference'

# shellcheck disable=SC2016 # the planted fault
printf '#!/bin/sh\nrm $1\n' >lib/script
rejected shellcheck lib/script SC2086

cat >module/planted.c <<END
// $licence
#include <linux/module.h>

int peek(int __user *p)
{
	return *p;
}

MODULE_DESCRIPTION("Planted faults");
MODULE_LICENSE("Dual MIT/GPL");
END
rejected sparse module 'dereference of noderef'

sed -i 's/__user //; s/^int peek/\/**\n * other() - misnamed\n *\/\nstatic &/' \
	module/planted.c
rejected W=1 module 'expecting prototype for other'
finish
