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
build/results/host/$1.log: $1 $(call of-folders,needs,$1) FORCE \
		| $(ready) $(staller)
	$$(call say,TEST,$1) $(staller) $(STALL) selftests/run host $1 >$$@ 2>&1
endef
$(foreach t,$(on-host),$(eval $(call host-rule,$t)))

in-guest := $(call chosen,$(guest-tests))
guest-logs = $(if $(in-guest),$(1:%=build/results/%.log))

# A folder's other tests may need a guest, but a guest does not.
guest-files := selftests/run selftests/tap.sh $(in-guest) \
	$(filter-out $(call guest,%),$(call of-folders,needs,$(in-guest)))

# The other kernels are several times slower.
guest-timeout = $(or $(TEST_TIMEOUT),$(if $(filter 6.1 6.12,$1),600,3600))

# $(call boot,KERNEL,TESTS,OPTIONS)
boot = $(if $2,$(staller) $(STALL) tools/vm/run --kernel $1 $3 \
	--env TEST_TIMEOUT=$(guest-timeout) --timeout $$((12 * $(guest-timeout))) \
	$(addprefix --file ,$(guest-files)) \
	$(addprefix --program ,$(call of-folders,programs,$2)) \
	$(VMFLAGS) selftests/run $1 $2 >>$@ 2>&1; \
	printf '\n@@ guest $1 %d\n' $$? >>$@;)

# Each kernel boots once for its tests, and once more, on one CPU, for those that
# suspend it: taking a CPU offline can make a starved 6.12's scheduler warn.
$(kernels:%=build/results/%.log): build/results/%.log: $(call guest,%) \
		$(guest-files) FORCE | $(ready) $(staller)
	$(call say,TEST,'guest $*') : >$@; \
	$(call boot,$*,$(filter-out $(suspending-tests),$(in-guest))) \
	$(call boot,$*,$(filter $(suspending-tests),$(in-guest)),--cpus 1)

.PHONY: test torture-kernels FORCE
test: $(call guest-logs,$(KERNELS)) $(host-logs)
torture-kernels: $(call guest-logs,$(TORTURE_KERNELS))
test torture-kernels:
	@awk -f selftests/report.awk $^ </dev/null

# The copy keeps its files' times, so only what has changed is built again.
cross-sources := Kbuild Makefile README.md docs lib module selftests tools uapi

.PHONY: torture-arm64 torture-i386
torture-arm64 torture-i386: torture-%: | $(linux-tools)
	@mkdir -p build/$*/build $(cache)/$*
	@ln -sfr $(linux-source) $(linux-tools) $(cache)/$*
	@ln -sfnr $(cache)/$* build/$*/$(cache)
	@rm -rf $(cross-sources:%=build/$*/%)
	@cp -a $(cross-sources) build/$*
	@ln -sf tools/make/$*.mk build/$*/GNUmakefile
	@$(MAKE) -C build/$* test

# A step wants the CPUs to itself, and one that fails does not stop the rest.
torture: | $(ready)
	@for step in $(addprefix torture-,kernels arm64 i386 $(torture-steps)); do \
		$(MAKE) $$step || failed="$$failed $$step"; \
	done; \
	[ -z "$$failed" ] || { echo "failed:$$failed" >&2; exit 1; }
