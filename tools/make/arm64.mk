# SPDX-License-Identifier: GPL-2.0 OR MIT
# The GNUmakefile of build/arm64, where the whole guest is arm64.

architecture := arm64
multiarch := aarch64-linux-gnu
compiler := aarch64-linux-gnu-
system-packages := bash bsdutils coreutils dash jq kmod libpam-modules socat \
	strace util-linux

foreign-guest := arm64
export ARCH := arm64
export CROSS_COMPILE := $(compiler)
override CC32 := arm-linux-gnueabihf-gcc
override KERNELS := arm64

include tools/make/cross.mk

packages += device-tree-compiler gcc-aarch64-linux-gnu gcc-arm-linux-gnueabihf \
	libc6-dev-arm64-cross libc6-dev-armhf-cross qemu-system-arm
