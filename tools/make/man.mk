# SPDX-License-Identifier: GPL-2.0 OR MIT
# The manual: docs/man/NAME.N.scd becomes build/man/NAME.N.

packages += groff-base scdoc

man-pages := $(patsubst docs/%.scd,build/%,$(wildcard docs/man/*.scd))

build/man/%: docs/man/%.scd | $(ready)
	$(call say,SCDOC) scdoc <$< >$@

.PHONY: man
all man: $(man-pages)
