# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the documents show. An example that needs a server or a plugin is run by
# the tests that have one.

packages += jq

$(call host-test,daemon.sh guarantees.sh library.sh references.sh)
$(call guest-test,device.sh)
$(call needs,README.md $(here)/shown build/$(here)/periods)
$(call needs,build/bin/ktrigctl build/bin/ktriggerd build/lib/libktrigger.a)

build/$(here)/periods: docs/man/ktrigger.4.scd uapi/linux/ktrigger.h | $(ready)
	$(call say,CC) selftests/docs/shown $< 1 | \
		$(CC) -Wall -Wextra -Werror -Iuapi -o $@ -x c -
