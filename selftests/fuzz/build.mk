# SPDX-License-Identifier: GPL-2.0 OR MIT
# libFuzzer targets: fuzzed by `make torture`, and run on their seeds as a test.

ifneq ($(filter torture torture-fuzz,$(MAKECMDGOALS)),)
packages += clang libclang-rt-dev llvm
endif

fuzz-targets := $(basename $(notdir $(wildcard $(here)/targets/*.c)))
FUZZ ?= $(fuzz-targets)
FUZZ_SECONDS ?= 120

# $(call fuzz-target,NAME[,SOURCES[,USES]])
fuzz-target = \
	$(call binary,fuzz/$1/fuzzer,targets/$1.c support.c $2,$3,fuzz) \
	$(call binary,fuzz/$1/replay,targets/$1.c support.c replay.c $2,$3,asan)

job-reader := jobs.c ../../tools/jobfiles/*.c
# Less main.c and process/, and the child in plugin/child/.
harmless-daemon := no_processes.c quick_start.c $(addprefix ../../,$(filter-out \
	%/main.c tools/ktriggerd/process/%, \
	$(wildcard tools/jobfiles/*.c tools/ktriggerd/*.c tools/ktriggerd/*/*.c)))
harmless-uses = inih jansson libsystemd sqlite3 -Wno-unused-parameter \
	-Wl,--wrap=posix_spawnp,--wrap=inotify_init1,--wrap=sd_event_loop \
	-Wl,--wrap=store_open,--wrap=store_close

$(call fuzz-target,core,../core/model.c ../core/rig.c)
$(call fuzz-target,cron,calendar.c)
$(call fuzz-target,duration)
$(call fuzz-target,time,calendar.c)
$(call fuzz-target,tzif,calendar.c)
$(call fuzz-target,jobfile,$(job-reader),inih)
$(call fuzz-target,crontab,$(job-reader),inih)
$(call fuzz-target,requests,request_mutator.c $(harmless-daemon),$(harmless-uses))

$(call host-test,seeds.sh)
$(call needs,$(fuzz-targets:%=build/fuzz/%/replay))

.PHONY: torture-fuzz
torture-steps += fuzz
torture-fuzz: $(FUZZ:%=build/fuzz/%/fuzzer)
	@selftests/fuzz/run $(FUZZ_SECONDS) $(FUZZ)
