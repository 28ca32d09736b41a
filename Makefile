# SPDX-License-Identifier: GPL-2.0 OR MIT
# Gathers every build.mk into one build. docs/development.md is the manual.

VERSION := $(shell sed -n 's/.* KTRIGGER_VERSION "\(.*\)"/\1/p' module/version.h)

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

.DELETE_ON_ERROR:
.PHONY: all clean demo bench torture
all:

include tools/make/common.mk
include tools/make/setup.mk
include tools/make/compile.mk
include tools/make/kernel.mk
include tools/make/man.mk
include tools/make/test.mk

fragments := $(foreach layer,lib tools selftests, \
	$(sort $(shell find $(layer) -name build.mk)))
$(foreach fragment,$(fragments), \
	$(eval here := $(fragment:/build.mk=))$(eval include $(fragment)))

include tools/make/suite.mk
-include selftests/coverage/coverage.mk
include tools/make/lint.mk

clean:
	rm -rf $(filter-out $(cache),$(wildcard build/*))
	find . -path ./build -prune -o -type f \
		\( -false $(kbuild-products:%=-o -name '%') \) -exec rm {} +
