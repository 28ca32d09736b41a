# SPDX-License-Identifier: GPL-2.0 OR MIT
# What of the plugins' tests needs root, or several users.

$(call guest-test,*.sh)
$(call needs,build/bin/ktrigctl build/bin/ktriggerd selftests/daemon/lib.sh \
	selftests/plugins/lib.sh build/selftests/plugins/probe.so)
$(call guest-programs,jq setpriv)
