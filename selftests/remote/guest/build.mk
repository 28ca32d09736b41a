# SPDX-License-Identifier: GPL-2.0 OR MIT
# What of server-side triggers needs a clock to step, or several users.

$(call guest-test,*.sh)
$(call needs,build/bin/ktrigctl build/bin/ktriggerd selftests/daemon/lib.sh \
	build/examples/client/repeat)
$(call guest-programs,jq setpriv socat)
