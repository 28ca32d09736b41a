# SPDX-License-Identifier: GPL-2.0 OR MIT
# `make test STALL=MS` stalls each test, and each guest, about that often.

$(call binary,selftests/stalls/stall,stall.c)
$(call host-test,stall.sh)
$(call needs,build/$(here)/stall)

staller := $(if $(STALL),build/$(here)/stall)

.PHONY: torture-stalls
torture-steps += stalls
torture-stalls:
	@$(MAKE) test STALL=400
