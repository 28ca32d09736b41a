# SPDX-License-Identifier: GPL-2.0 OR MIT
# The VM runner.

packages += cpio qemu-system-x86 tzdata

# Installing it would replace the busybox in the machine's own initramfs.
$(call unpack,busybox,busybox-static)
$(kernels:%=build/guest/%/linked): | $(cache)/busybox

build/guest/arm64/linked: | $(cache)/busybox-arm64
$(cache)/busybox-arm64: | $(ready)
	@tools/make/fetch arm64-packages $@ busybox-static
