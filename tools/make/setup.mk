# SPDX-License-Identifier: GPL-2.0 OR MIT
# Set-up: packages that are installed, and packages unpacked into the cache.

packages := gcc gcc-i686-linux-gnu libc6-dev libc6-dev-i386-cross pkgconf \
	xz-utils

# Only these goals install anything; their recipes wait for $(ready).
setup-goals := setup test lint format demo bench torture \
	coverage coverage-% bench-% torture-% guest-%
ready := $(if $(filter $(setup-goals),$(MAKECMDGOALS)),setup)

.PHONY: setup
setup:
	@tools/make/install-packages $(sort $(packages))

# $(call unpack,NAME,PACKAGES)
define unpack-rule
$(cache)/$1: | $(ready)
	@tools/make/fetch $(foreign-guest:=-)packages $$@ $2
endef
unpack = $(eval $(unpack-rule))

linux-source := $(cache)/linux-source
linux-tools := $(cache)/linux-tools

$(linux-source): | $(ready)
	@tools/make/fetch packages $@ linux-source-6.12

$(linux-tools): | $(linux-source)
	@tools/make/fetch linux-tools $@ $(linux-source)
