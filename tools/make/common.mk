# SPDX-License-Identifier: GPL-2.0 OR MIT
# Small functions that the other makefiles share.

cache := build/cache

# $(call say,VERB) starts a recipe line, which V=1 shows in full instead.
say = $(if $(V),,@printf '  %-7s %s\n' $1 $(or $2,$@);) mkdir -p $(@D);

# $(call local,PATTERNS): files named from a fragment's folder, as paths from
# the top. A plain name is kept even if missing, so that make reports it.
local = $(patsubst $(CURDIR)/%,%,$(abspath $(foreach p,$(addprefix $(here)/,$1), \
	$(if $(findstring *,$p),$(sort $(wildcard $p)),$p))))

same = $(and $(findstring x$1,x$2),$(findstring x$2,x$1))

# $(call record,NAME,TEXT): a file that is touched whenever TEXT changes.
record = $(if $(call same,$(strip $(file <build/records/$1)),$(strip : $2)),, \
	$(shell mkdir -p $(dir build/records/$1)) \
	$(file >build/records/$1,: $2)) build/records/$1

# What kbuild leaves beside the sources when it builds in place.
kbuild-products := *.ko *.o *.o.d *.mod *.mod.c .*.cmd Module.symvers \
	modules.order ktrigger-probes.h

# $(call sources-in,PATHS): every file there that kbuild did not make.
sources-in = $(sort $(shell find $1 -type f $(kbuild-products:%=-not -name '%')))
