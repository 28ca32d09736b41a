# SPDX-License-Identifier: GPL-2.0 OR MIT
# ktriggerd, built with sanitizers, as any user.

packages += jq procps socat sqlite3

$(call host-test,crash.sh history.sh policies.sh reload.sh socket.sh)
$(call needs,build/bin/ktrigctl build/bin/ktriggerd build/$(here)/ktriggerd)

.PHONY: torture-daemon
torture-steps += daemon
torture-daemon: build/bin/ktrigctl build/bin/ktriggerd
	@PATH="$(CURDIR)/build/bin:$$PATH" KTRIGGER_BUILD="$(CURDIR)/build" \
		KILLS=$${KILLS:-1000} SEED=$${SEED:-$$$$} selftests/daemon/crash.sh
