# SPDX-License-Identifier: GPL-2.0 OR MIT
# Runs the tests that the fragments declared, and sums up their results.

KERNELS ?= 6.1 6.12
TORTURE_KERNELS ?= $(filter-out 6.1 6.12,$(kernels))

$(foreach k,$(filter-out $(kernels),$(KERNELS) $(TORTURE_KERNELS)), \
	$(error There is no guest kernel $k. Choose from: $(kernels)))

# $(call chosen,TESTS): those whose path holds a word of $(TESTS).
chosen = $(sort $(if $(TESTS),$(foreach t,$1,$(foreach w,$(TESTS), \
	$(if $(findstring $w,$t),$t))),$1))

# $(call of-folders,PROPERTY,TESTS)
of-folders = $(sort $(foreach t,$2,$($1.$(folder.$t))))

on-host := $(call chosen,$(host-tests))
host-logs := $(on-host:%=build/results/host/%.log)

# A failing test leaves its verdict in the log, and the others still run.
define host-rule
build/results/host/$1.log: $1 $(call of-folders,needs,$1) FORCE | $(ready)
	$$(call say,TEST,$1) selftests/run host $1 >$$@ 2>&1
endef
$(foreach t,$(on-host),$(eval $(call host-rule,$t)))

# Each kernel boots once, for all of its tests.
on-guest := $(call chosen,$(guest-tests))
guest-files := selftests/run selftests/tap.sh $(on-guest) \
	$(call of-folders,needs,$(on-guest))
guest-logs = $(if $(on-guest),$(1:%=build/results/%.log))

$(kernels:%=build/results/%.log): build/results/%.log: $(call guest,%) \
		$(guest-files) FORCE | $(ready)
	$(call say,TEST,'guest $*') tools/vm/run --kernel $* --timeout 3600 \
		$(addprefix --file ,$(guest-files)) \
		$(addprefix --program ,$(call of-folders,programs,$(on-guest))) \
		$(VMFLAGS) selftests/run $* $(on-guest) >$@ 2>&1; \
	printf '\n@@ guest $* %d\n' $$? >>$@

.PHONY: test torture-kernels FORCE
test: $(call guest-logs,$(KERNELS)) $(host-logs)
torture: torture-kernels
torture-kernels: $(call guest-logs,$(TORTURE_KERNELS))
test torture-kernels:
	@awk -f selftests/report.awk $^ </dev/null
