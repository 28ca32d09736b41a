# SPDX-License-Identifier: GPL-2.0 OR MIT
# One suite for both engines: the process's on the host, the kernel's in guests.

conformance := control.c edits.c inspection.c model.c periods.c threads.c \
	timing.c

$(call host-test,$(conformance) process_engine.c,asan,helper.c)
$(call host-test,threads.c,tsan,helper.c)
$(call guest-test,$(conformance) clock_steps.c kernel_engine.c,plain,helper.c)
