# SPDX-License-Identifier: GPL-2.0 OR MIT
# Programs that give their triggers to ktriggerd.

$(foreach name,anywhere repeat,$(call binary,examples/client/$(name), \
	$(name).c ../../../lib/client/*.c,jansson))

examples: build/examples/client/anywhere build/examples/client/repeat
