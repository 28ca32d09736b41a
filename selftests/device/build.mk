# SPDX-License-Identifier: GPL-2.0 OR MIT
# The device, through its raw interface.

packages += liburing-dev

$(call guest-test,arguments.c batches.c binding.c reading.c,plain 32,helper.c)
$(call guest-test,background.c inspection.c limits.c named.c page_faults.c \
	permissions.c races.c readiness.c signalling.c suspend.c \
	time_namespaces.c unloading.c way_down.c,plain,helper.c)
$(call guest-test,io_uring.c,plain,helper.c,liburing)
$(call guest-test,defaults.sh)
$(call needs,docs/guarantees.md)

$(foreach t,extremes greed,$(call binary,selftests/device/$t,$t.c helper.c))
$(call host-test,extremes.sh greed.sh)
$(call needs,$(call guest,6.12) $(addprefix build/$(here)/,extremes greed))

suspending-tests += $(addprefix build/$(here)/,suspend way_down)
