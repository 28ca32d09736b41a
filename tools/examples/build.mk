# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each example is one file, and becomes build/examples/NAME.

packages += libuv1-dev

example-names := $(basename $(notdir $(wildcard $(here)/*.c)))
example-uses.libuv := libuv
$(foreach name,$(example-names), \
	$(call binary,examples/$(name),$(name).c,$(example-uses.$(name))))

.PHONY: examples
examples: $(example-names:%=build/examples/%)
