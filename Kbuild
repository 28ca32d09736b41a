# SPDX-License-Identifier: GPL-2.0 OR MIT

obj-m := ktrigger.o

ktrigger-y := $(addprefix module/, \
	batch.o device.o inspect.o main.o memory.o poll.o quota.o read.o \
	registry.o schedule.o signal.o suspend.o timer.o \
	core/edit.o core/expire.o core/inspect.o core/plan.o core/sort.o \
	core/split.o core/store.o core/trie.o)

ccflags-y := -I$(src)/uapi -I$(src)/module -I$(obj)

# Distributions backport, so a version says little. Each module/probes/NAME.c
# that compiles against this kernel defines HAVE_NAME for module/compat.h.
filechk_probes = for probe in $(src)/module/probes/*.c; do \
		$(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(KBUILD_CPPFLAGS) \
			$(KBUILD_CFLAGS) -DKBUILD_MODNAME='"probe"' \
			-fsyntax-only $$probe 2>/dev/null || continue; \
		echo "$(pound)define HAVE_$$(basename $$probe .c | tr a-z A-Z)"; \
	done

$(obj)/ktrigger-probes.h: FORCE
	$(call filechk,probes)

$(addprefix $(obj)/,$(ktrigger-y)): | $(obj)/ktrigger-probes.h

clean-files := ktrigger-probes.h
