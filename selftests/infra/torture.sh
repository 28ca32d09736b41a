#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# make torture takes its steps in turn, and a failure stops none of the others.
. selftests/tap.sh

# It stands in for the make that takes a step.
cat >"$tmp/step" <<'END'
#!/bin/sh
echo "$1"
[ "$1" != "$FAILING" ]
END
chmod +x "$tmp/step"

# torture FAILING-STEP
torture() {
	run env -u MAKEFLAGS FAILING="$1" make -s torture ready= \
		MAKE="$tmp/step" torture-steps='a b'
}

steps=$(printf 'torture-%s\n' kernels arm64 i386 a b)
torture none
is "every step is taken" "$status $out" "0 $steps"
torture torture-a
is "even after one that fails" "$status $out" "2 $steps"
like "which is named" "$err" '^failed: torture-a$'
finish
