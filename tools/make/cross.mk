# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the copies of the tree share in which everything is cross-built. Tests
# find what was built at the usual paths there.

# What the guest tests link.
system := build/cache/system
system-packages += libinih-dev libjansson-dev libkmod-dev libpq-dev \
	libsmartcols-dev libsqlite3-dev libsystemd-dev liburing-dev

override CC := $(compiler)gcc --sysroot=$(system)
override AR := $(compiler)ar
override PKG_CONFIG := PKG_CONFIG_SYSROOT_DIR=$(CURDIR)/$(system) \
	PKG_CONFIG_LIBDIR=$(system)/usr/lib/$(multiarch)/pkgconfig pkg-config
override TORTURE_KERNELS :=
override host-tests :=

include Makefile

setup: $(system)
$(system): $(system)-$(firstword $(shell echo $(system-packages) | cksum)) FORCE
	@ln -sfn $(<F) $@
$(system)-%:
	@tools/make/fetch system $@ $(architecture) $(system-packages)
.PRECIOUS: $(system)-%
