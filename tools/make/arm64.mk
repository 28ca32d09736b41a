# SPDX-License-Identifier: GPL-2.0 OR MIT
# The GNUmakefile of build/arm64, a copy of the tree in which everything is
# cross-built. Tests find what was built at the usual paths there.

cross := arm64
export ARCH := arm64
export CROSS_COMPILE := aarch64-linux-gnu-

# What the guest tests link and run.
system := build/cache/system
system-packages := bash bsdutils coreutils dash jq kmod libinih-dev \
	libjansson-dev libkmod-dev libpam-modules libpq-dev libsmartcols-dev \
	libsqlite3-dev libsystemd-dev liburing-dev socat strace util-linux

override CC := $(CROSS_COMPILE)gcc --sysroot=$(system)
override CC32 := arm-linux-gnueabihf-gcc
override AR := $(CROSS_COMPILE)ar
override PKG_CONFIG := PKG_CONFIG_SYSROOT_DIR=$(CURDIR)/$(system) \
	PKG_CONFIG_LIBDIR=$(system)/usr/lib/aarch64-linux-gnu/pkgconfig pkg-config
override KERNELS := arm64
override TORTURE_KERNELS :=
override host-tests :=

include Makefile

packages += device-tree-compiler gcc-aarch64-linux-gnu gcc-arm-linux-gnueabihf \
	libc6-dev-arm64-cross libc6-dev-armhf-cross qemu-system-arm

setup: $(system)
$(system): $(system)-$(firstword $(shell echo $(system-packages) | cksum)) FORCE
	@ln -sfn $(<F) $@
$(system)-%:
	@tools/make/fetch arm64-system $@ $(system-packages)
.PRECIOUS: $(system)-%
