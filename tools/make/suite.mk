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

# A static program cannot put its own malloc() in front of the C library's.
arm64-tests := $(filter-out build/selftests/faults/%,$(arm64-tests))

# Each kernel boots once for its tests, and once more, on one CPU, for those that
# suspend it: with two, a guest has been seen to stop instead of resuming.
tests-on = $(call chosen,$(if $(filter arm64,$1),$(arm64-tests),$(guest-tests)))
guest-logs = $(foreach k,$1,$(if $(call tests-on,$k),build/results/$k.log))

# $(call boot,KERNEL,TESTS,OPTIONS), in a recipe that needs the guest's files
boot = $(if $2,tools/vm/run --kernel $1 --timeout 7200 $3 \
	$(addprefix --file ,$(filter-out FORCE,$^)) \
	$(addprefix --program ,$(call of-folders,programs,$2)) \
	$(VMFLAGS) selftests/run $1 $2 >>$@ 2>&1; \
	printf '\n@@ guest $1 %d\n' $$? >>$@;)

# $(call guest-rule,KERNEL,TESTS)
define guest-rule
build/results/$1.log: $(call guest,$1) selftests/run selftests/tap.sh $2 \
		$(call of-folders,needs,$2) FORCE | $(ready)
	$$(call say,TEST,'guest $1') : >$$@; \
	$$(call boot,$1,$(filter-out $(suspending-tests),$2)) \
	$$(call boot,$1,$(filter $(suspending-tests),$2),--cpus 1)
endef
$(foreach k,$(kernels), \
	$(eval $(call guest-rule,$k,$(call tests-on,$k))))

.PHONY: test torture-kernels FORCE
test: $(call guest-logs,$(KERNELS)) $(host-logs)
torture: torture-kernels
torture-kernels: $(call guest-logs,$(TORTURE_KERNELS))
test torture-kernels:
	@awk -f selftests/report.awk $^ </dev/null
