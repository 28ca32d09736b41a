# SPDX-License-Identifier: GPL-2.0 OR MIT
# The other programs that tools/bench/plan names.

# $(call bench-program,NAME,SOURCES[,USES])
bench-program = $(call binary,bench/$1,$2 \
	$(addprefix ../harness/,arguments.c rows.c support.c), \
	-Wno-unused-parameter $3)

$(call bench-program,cron,cron.c)
$(call bench-program,lines,lines.c ../harness/meter.c)
$(call bench-program,bound,bound.c servers.c ../../../lib/client/*.c,jansson)
$(call bench-program,cluster,cluster.c servers.c,libpq)
$(call bench-program,daemon,daemon.c servers.c)

build/bench/lines: | build/bin/ktrigctl
build/bench/bound build/bench/cluster build/bench/daemon: | build/bin/ktriggerd
build/bench/cluster: | $(cache)/postgresql
