# SPDX-License-Identifier: GPL-2.0 OR MIT
# How fragments declare tests. A test is known by the path that runs it.

host-tests :=
guest-tests :=
suspending-tests :=

# $(call test-path,FILE,VARIANT)
test-path = $(if $(filter %.c,$1),build/$(1:.c=)$(filter-out .plain,.$2),$1)

# $(call declare-test,WHERE,PATH,FILE,VARIANT,SOURCES,USES)
define declare-test
$1-tests += $2
ifndef folder.$2
folder.$2 := $(here)
$(if $(filter %.c,$3),$(call link-rule,$2,$3 $(filter-out $3,$5),$6,$4))
endif
endef

declare-variants = $(foreach f,$(call local,$2),$(foreach v,$3, \
	$(eval $(call declare-test,$1,$(call test-path,$f,$v),$f,$v, \
		$(call local,$4),$5))))

# Each C test has a twin that counts lines, for `make coverage`.
declare-tests = $(call declare-variants,$1,$2,$(or $3,plain),$4,$5) \
	$(call declare-variants,covered-$1,$(filter %.c,$2),coverage,$4,$5)

# $(call host-test,FILES[,VARIANTS[,SOURCES[,USES]]]), and the same for guests
host-test = $(call declare-tests,host,$1,$2,$3,$4)
guest-test = $(call declare-tests,guest,$1,$2,$3,$4)

# $(call needs,PATHS) and $(call guest-programs,NAMES), for a folder's tests
needs = $(eval needs.$(here) += $1)
guest-programs = $(eval programs.$(here) += $1)
