# SPDX-License-Identifier: GPL-2.0 OR MIT

# Packing two words into a vector takes more instructions than storing both.
$(call uses,calls.c dispatch.c,-fno-tree-slp-vectorize)
