# SPDX-License-Identifier: GPL-2.0 OR MIT
# The scheduler, with its pools, scopes and notifiers, on both engines.

scheduler-tests := calls.c schedules.c driving.c pool.c scope.c notifier.c \
	stock.c mixed.c

$(call host-test,$(scheduler-tests),asan tsan,support.c)
$(call guest-test,$(scheduler-tests) steps.c limit.c messages.c,plain,support.c)
