# SPDX-License-Identifier: GPL-2.0 OR MIT
# The benchmark. docs/performance.md says how to run it.

packages += libuv1-dev libev-dev libevent-dev libsystemd-dev liburing-dev \
	gnuplot-nox

# libev exports some of libevent's names, so libevent must be linked first.
$(call binary,bench/ktrigger-bench,*.c harness/*.c subjects/*.c workloads/*.c, \
	-Wno-unused-parameter -levent_core -lev -lm libuv libsystemd liburing)

bench-programs := build/bench/ktrigger-bench \
	$(sort $(filter build/%,$(file <$(here)/plan)))

# $(call bench-tables,PAGE[,OPTIONS]) and $(call bench-plots,FOLDER)
bench-tables = awk -v runs=build/bench.runs $2 -f tools/bench/report/tables.awk \
	build/bench.tsv tools/bench/report/targets $1
bench-plots = mkdir -p $1 && gnuplot -c tools/bench/report/plots.gp \
	build/bench.tsv $1

# What was measured is reported even if a part failed.
bench: $(bench-programs) \
	$(if $(findstring counted,$(or $(MODES),counted)),$(call guest,6.12))
	@tools/bench/run; status=$$?; [ $$status -gt 1 ] || \
		$(MAKE) bench-report; exit $$status

.PHONY: bench-report bench-docs
bench-report: build/bench.tsv
	@$(call bench-tables,docs/performance.md,-v bare=1)
	@$(call bench-plots,build/bench/plots)
	@echo 'The figures are in build/bench.tsv, the plots in build/bench/plots.'

# Part of a run would blank the other figures, so that changes no page.
bench-docs: build/bench.tsv
	@for page in docs/performance.md README.md; do \
		$(call bench-tables,$$page,-v whole=1) >build/bench.page && \
		cp build/bench.page $$page || exit; \
	done
	@$(call bench-plots,docs/plots)
