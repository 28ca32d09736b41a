# SPDX-License-Identifier: GPL-2.0 OR MIT
# The module, for this machine and for each guest kernel.

# For the objtool that comes with a kernel's headers.
packages += libelf1

KDIR ?= /lib/modules/$(shell uname -r)/build

# kbuild has its own flags, and those for user space would only break it.
kbuild = env -u CFLAGS -u CPPFLAGS -u LDFLAGS $(MAKE) $(if $(V),,-s)

.PHONY: module
module:
	@test -d '$(KDIR)' || { echo >&2 "No kernel headers in $(KDIR):" \
		"install linux-headers-$$(uname -r), or set KDIR"; exit 1; }
	+@$(kbuild) -C '$(KDIR)' M='$(CURDIR)' modules

all: $(if $(wildcard $(KDIR)/Makefile),module)

module-sources := $(call sources-in,Kbuild module uapi)
module-list := $(call record,module-sources,$(module-sources))

# $(call kbuild-in,FOLDER,KERNEL): kbuild writes beside its sources, so each
# build gets a folder of links to them. BTF would need the kernel's own.
kbuild-in = mkdir -p $(addprefix $1/,$(sort $(dir $(module-sources)))) && \
	find $1 -type l -delete && \
	for f in $(module-sources); do ln -s $(CURDIR)/$$f $1/$$f; done && \
	$(kbuild-prefix.$2) $(kbuild) -C build/guest/$2/build M=$(abspath $1) \
		CONFIG_DEBUG_INFO_BTF_MODULES= $(kbuild-flags.$2)

# $(call guest,KERNELS): what tools/vm/run needs to boot them with the module.
guest = $(1:%=build/guest/%/ktrigger.ko)

# $(call kernel-rules,NAME,FOLDER,KIND,ARGUMENTS,PREREQUISITES)
define kernel-rules
kernels += $1
$2: | $(ready) $5
	@tools/make/fetch $3 $$@ $4

build/guest/$1/linked: $(call record,kernel-$1,$2 $4) | $2
	@rm -rf $$(@D); mkdir -p $$(@D)
	@ln -sr $2/build $2/vmlinuz $$(@D); touch $$@

build/guest/$1/ktrigger.ko: $(module-sources) $(module-list) \
		build/guest/$1/linked
	+$$(call say,KBUILD) $$(call kbuild-in,$$(@D)/src,$1) modules
	@cp $$(@D)/src/ktrigger.ko $$@

.PHONY: guest-$1
guest-$1: $(call guest,$1)
endef

# $(call debian-kernel,NAME,FLAVOUR) and $(call built-kernel,NAME,CONFIGS)
debian-kernel = $(eval $(call kernel-rules,$1,$(cache)/kernel-$1,debian-kernel,$2))
configs = $(patsubst %,tools/vm/kernels/%.config,base $1)
built-kernel = $(eval $(call kernel-rules,$1,$(cache)/kernel-$1-$(firstword \
	$(shell grep -h ^CONFIG $(call configs,$2) | cksum)),built-kernel, \
	$(linux-source) $(call configs,$2),$(linux-source)))

ifdef foreign-guest
$(call built-kernel,arm64,arm64)
else
$(call debian-kernel,6.1,cloud-amd64)
$(call debian-kernel,6.12,6.12-cloud-amd64)
$(call debian-kernel,6.1-rt,rt-amd64)
$(call debian-kernel,6.12-rt,6.12-rt-amd64)
$(call built-kernel,debug,x86 debug)
$(call built-kernel,kcsan,x86 kcsan)
$(eval $(call kernel-rules,recent,$(cache)/kernel-recent,backported-kernel,trixie cloud-amd64))
endif

kbuild-prefix.recent := tools/make/in-chroot $(cache)/kernel-recent/root
kbuild-flags.recent := CONFIG_PAHOLE_VERSION=0
kbuild-flags.debug := GCOV_PROFILE=y
