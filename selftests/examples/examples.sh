#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The examples keep their real periods, so they get a guest of their own, in the
# mode that skips idle time.
exec tools/vm/run --counted --file "$KTRIGGER_BUILD/examples" \
	--file selftests/tap.sh --file selftests/examples/in-guest.sh \
	selftests/examples/in-guest.sh
