# SPDX-License-Identifier: GPL-2.0 OR MIT
# The VM runner.

packages += cpio qemu-system-x86 tzdata

# Installing it would replace the busybox in the machine's own initramfs.
$(call unpack,busybox,busybox-static)
$(kernels:%=build/guest/%/linked): | $(cache)/busybox
