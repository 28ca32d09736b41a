# SPDX-License-Identifier: GPL-2.0 OR MIT
# The formatter, the linters and the static checks.

packages += clang-format

FILES ?= module uapi lib tools selftests .ci
c-files = $(shell find $(FILES) -name '*.[ch]' -not -name '*.mod.c')

.PHONY: format
format: | $(ready)
	@clang-format -i $(c-files)
