# SPDX-License-Identifier: GPL-2.0 OR MIT
# The benchmark. docs/performance.md says how to run it.

packages += libuv1-dev libev-dev libevent-dev libsystemd-dev liburing-dev \
	gnuplot-nox

# libev exports some of libevent's names, so libevent must be linked first.
$(call binary,bench/ktrigger-bench,*.c harness/*.c subjects/*.c workloads/*.c, \
	-Wno-unused-parameter -levent_core -lev -lm libuv libsystemd liburing)

# Other programs that tools/bench/plan names.
$(call binary,bench/cron,programs/cron.c harness/rows.c harness/support.c)
$(call binary,bench/ktrigctl-lines,programs/ktrigctl.c harness/meter.c \
	harness/rows.c harness/support.c)

bench-programs := build/bench/ktrigger-bench build/bin/ktrigctl \
	$(sort $(filter build/%,$(file <$(here)/plan)))
bench-tables = awk -v runs=build/bench.runs $1 \
	-f tools/bench/report/tables.awk build/bench.tsv \
	tools/bench/report/targets docs/performance.md
bench-plots = mkdir -p $1 && gnuplot -c tools/bench/report/plots.gp \
	build/bench.tsv $1

# What was measured is reported even if a part failed.
bench: $(bench-programs) \
	$(if $(findstring counted,$(or $(MODES),counted)),$(call guest,6.12))
	@tools/bench/run; status=$$?; [ $$status -gt 1 ] || \
		$(MAKE) bench-report; exit $$status

.PHONY: bench-report bench-docs
bench-report: build/bench.tsv
	@$(call bench-tables,-v bare=1)
	@$(call bench-plots,build/bench/plots)
	@echo 'The figures are in build/bench.tsv, the plots in build/bench/plots.'

bench-docs: build/bench.tsv
	@$(call bench-tables) >build/bench/performance.md
	@cp build/bench/performance.md docs/performance.md
	@$(call bench-plots,docs/plots)
