# SPDX-License-Identifier: GPL-2.0 OR MIT
# The module's long runs. `make test` has one round of the first two.

STRESS_SECONDS ?= 3600
DEBUG_SECONDS ?= 300
SEED ?= 1

shared-sources := torture.c ../device/helper.c
$(call guest-test,stress.c,plain,ledger.c racer.c $(shared-sources))
$(call guest-test,sequences.c,plain,model.c $(shared-sources))
$(call binary,selftests/torture/allocations,allocations.c ../device/helper.c)

# $(call torture-step,NAME,KERNEL,PROGRAM,ARGUMENTS,VMFLAGS)
define torture-rule
.PHONY: torture-$1
torture-steps += $1
torture-$1: build/selftests/torture/$3 $(call guest,$2)
	$$(call say,TORTURE,$1) mkdir -p build/results; \
	tools/vm/run --kernel $2 $5 $$< $4 >build/results/$$@.log 2>&1; \
	status=$$$$?; tail -n $$$$((status ? 400 : 5)) build/results/$$@.log; \
	exit $$$$status
endef
torture-step = $(eval $(torture-rule))

# $(call timed-step,NAME,KERNEL,PROGRAM,SECONDS)
timed-step = $(call torture-step,$1,$2,$3,$4 $(SEED), \
	--cpus 4 --env HOTPLUG=1 --timeout $$$$(($4 + 1800)))

$(call timed-step,stress,6.1,stress,$(STRESS_SECONDS))
$(call timed-step,stress-rt,6.12-rt,stress,$(DEBUG_SECONDS))
$(call timed-step,stress-debug,debug,stress,$(DEBUG_SECONDS))
$(call timed-step,stress-kcsan,kcsan,stress,$(DEBUG_SECONDS))
$(call timed-step,sequences,debug,sequences,$(DEBUG_SECONDS))
$(call torture-step,allocations,debug,allocations,,--timeout 1800)

# Fragments are read in order, so those of the other two folders came before.
module-tests := $(filter $(addprefix build/selftests/,conformance/% device/% \
	torture/%),$(guest-tests)) build/selftests/torture/allocations

.PHONY: coverage coverage-module
coverage: coverage-module
coverage-module: $(module-tests) $(call guest,debug)
	$(call say,COVER,module) selftests/torture/coverage.sh $(module-tests)
