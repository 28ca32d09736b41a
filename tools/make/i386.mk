# SPDX-License-Identifier: GPL-2.0 OR MIT
# The GNUmakefile of build/i386: 32-bit programs and tests in a 64-bit guest.

architecture := i386
multiarch := i386-linux-gnu
compiler := i686-linux-gnu-
system-packages := libc6-dev

KERNELS ?= 6.12
# Debian 12's 32-bit libsystemd aborts once the clock is past January 2038.
override VMFLAGS += --env LAST_YEAR=2038

include tools/make/cross.mk
