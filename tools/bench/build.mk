# SPDX-License-Identifier: GPL-2.0 OR MIT
# The benchmark. docs/performance.md says how to run it.

packages += libuv1-dev libev-dev libevent-dev libsystemd-dev liburing-dev \
	gnuplot-nox

# libev exports some of libevent's names, so libevent must be linked first.
$(call binary,bench/ktrigger-bench,*.c harness/*.c subjects/*.c workloads/*.c, \
	-Wno-unused-parameter -levent_core -lev -lm libuv libsystemd liburing)
