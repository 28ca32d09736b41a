# SPDX-License-Identifier: GPL-2.0 OR MIT
# What of ktriggerd's tests needs root, or several users.

$(call guest-test,*.sh)
$(call needs,build/bin/ktrigctl build/bin/ktriggerd selftests/daemon/lib.sh \
	build/examples/client/repeat)
$(call guest-programs,comm jq setpriv socat)

suspending-tests += $(here)/time.sh
