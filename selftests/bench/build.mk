# SPDX-License-Identifier: GPL-2.0 OR MIT
# The benchmark works and can fail. Nothing here asserts a time.

$(call host-test,delivery.c,asan,../../tools/bench/harness/delivery.c \
	../../tools/bench/harness/support.c)
$(call host-test,*.sh)
$(call needs,$(filter build/bench/%,$(bench-programs)) $(call guest,6.12))
