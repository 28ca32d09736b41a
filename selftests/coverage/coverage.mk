# SPDX-License-Identifier: GPL-2.0 OR MIT
# make coverage: the lines of the library that its tests reach. It is read
# after the fragments, since it needs all of their tests.

ifneq ($(filter coverage coverage-library,$(MAKECMDGOALS)),)
packages += gcovr
endif

# The optimiser would merge lines.
build/obj/coverage/%.o: override CFLAGS += -O0

# Scripts test lib/client, through this program.
here := selftests/remote
covered-scenarios := build/$(here)/scenarios.coverage
$(call binary,$(here)/scenarios.coverage,scenarios/*.c ../../lib/client/*.c,jansson,coverage)

library-folders := calendar conformance core faults plugins scheduler
of-library = $(call chosen,$(filter $(library-folders:%=build/selftests/%/%),$1))
covered-on-host := $(call of-library,$(covered-host-tests)) \
	$(call chosen,$(addprefix selftests/remote/,dead_link.sh skew.sh triggers.sh))
covered-in-guest := $(call of-library,$(covered-guest-tests))
covered-files := selftests/run selftests/coverage/in-guest $(covered-in-guest) \
	$(call of-folders,needs,$(covered-in-guest))

# The guest goes first, so that the host's tests add to its counts.
.PHONY: coverage coverage-library
coverage: coverage-library
coverage-library: $(call guest,6.12) $(covered-files) $(covered-scenarios) \
		$(covered-on-host) $(call of-folders,needs,$(covered-on-host))
	@mkdir -p build/coverage
	@find build/obj/coverage -name '*.gcda' -delete
	$(call say,TEST,'guest 6.12') tools/vm/run --kernel 6.12 --timeout 3600 \
		$(addprefix --file ,$(covered-files)) \
		$(addprefix --program ,$(call of-folders,programs,$(covered-in-guest))) \
		selftests/coverage/in-guest $(covered-in-guest) \
		>build/coverage/guest.tar 2>build/coverage/guest.log; \
	printf '\n@@ guest 6.12 %d\n' $$? >>build/coverage/guest.log
	$(call say,TEST,host) tar -xf build/coverage/guest.tar --no-same-owner; \
	SCENARIOS=$(covered-scenarios) \
	selftests/run host $(covered-on-host) >build/coverage/host.log 2>&1
	@awk -f selftests/report.awk build/coverage/guest.log build/coverage/host.log
	@gcovr --filter lib/ --filter module/core/ --fail-under-line 95 \
		build/obj/coverage/lib build/obj/coverage/module
