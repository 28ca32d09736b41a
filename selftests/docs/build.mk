# SPDX-License-Identifier: GPL-2.0 OR MIT

$(call host-test,references.sh)
$(call guest-test,device.sh)
$(call needs,README.md build/bin/ktrigctl build/$(here)/periods)

# scdoc takes a backslash as an escape even in a literal block.
build/$(here)/periods: docs/man/ktrigger.4.scd uapi/linux/ktrigger.h | $(ready)
	$(call say,CC) sed -n '/^```/,/^```/{/^```/d; s/\\\\/\\/g; p}' $< | \
		$(CC) -Wall -Wextra -Werror -Iuapi -o $@ -x c -
