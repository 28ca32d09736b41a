# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each of the library's requests for memory, a thread or a descriptor fails in turn.

$(call host-test,calendar.c scheduler.c thin.c,asan,inject.c)
$(call guest-test,scheduler.c thin.c,plain,inject.c)
$(call needs,build/examples/plugins/counter.so)
