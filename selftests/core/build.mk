# SPDX-License-Identifier: GPL-2.0 OR MIT
# The core on its own, with the time passed in.

$(call host-test,effort.c,asan,rig.c)
$(call host-test,ahead.c,asan,audit.c rig.c)
$(call host-test,random.c,asan,audit.c model.c rig.c)
