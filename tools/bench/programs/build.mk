# SPDX-License-Identifier: GPL-2.0 OR MIT
# Programs of the benchmark that run ktriggerd.

$(call binary,bench/bound,bound.c ../harness/rows.c ../harness/support.c \
	../../../lib/client/*.c,jansson)
build/bench/bound: | build/bin/ktriggerd

$(call binary,bench/daemon,daemon.c ../harness/rows.c ../harness/support.c)
build/bench/daemon: | build/bin/ktriggerd
