# SPDX-License-Identifier: GPL-2.0 OR MIT
# libktrigger: static in every variant, and shared.

lib-sources := $(sort $(wildcard module/core/*.c) \
	$(shell find lib -name '*.c' -not -path 'lib/client/*'))
lib-list := $(call record,lib-sources,$(lib-sources))
lib-soname := libktrigger.so.0

archive = $(call say,AR) rm -f $@; $(AR) rcs $@ $(filter %.o,$^)

define archive-rule
$(call library,$1): $(call objects,$(lib-sources),$1) $(lib-list)
	$$(archive)
endef
$(foreach v,$(variants),$(eval $(call archive-rule,$v)))

build/lib/$(lib-soname): $(call objects,$(lib-sources),plain) $(lib-list) \
		lib/libktrigger.map
	$(call say,LD) $(CC) -shared -pthread $(CFLAGS) $(LDFLAGS) -o $@ \
		-Wl,-z,defs,-soname,$(@F),--version-script,lib/libktrigger.map \
		$(filter %.o,$^)

build/lib/libktrigger.so: build/lib/$(lib-soname)
	$(call say,LN) ln -sf $(<F) $@

build/lib/libktrigger-client.a: $(call objects,$(wildcard lib/client/*.c),plain)
	$(archive)

all: $(addprefix build/lib/,libktrigger.a libktrigger.so libktrigger-client.a)
