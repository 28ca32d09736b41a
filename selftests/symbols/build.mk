# SPDX-License-Identifier: GPL-2.0 OR MIT
# What the library exports, and what it takes from the C library.

$(call host-test,*.sh)
$(call needs,build/lib/libktrigger.a build/lib/libktrigger.so)
