# SPDX-License-Identifier: GPL-2.0 OR MIT
# The library when memory, threads or descriptors run out, when it is held up, or
# when its peer misbehaves.

$(call host-test,calendar.c scheduler.c thin.c,asan,inject.c)
$(call guest-test,scheduler.c thin.c,plain,inject.c)
$(call host-test,clock.c)
$(call host-test,client.c parse.c,asan,inject.c ../../lib/client/*.c,jansson)
$(call host-test,replies.c,asan,../../lib/client/*.c,jansson)
$(call needs,build/bin/ktriggerd build/examples/plugins/counter.so)
