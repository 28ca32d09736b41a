# SPDX-License-Identifier: GPL-2.0 OR MIT
# A plugin, and a program that runs one without the daemon.

$(call shared,examples/plugins/counter.so,counter.c)
$(call binary,examples/plugins/client,client.c)

all: build/examples/plugins/counter.so build/examples/plugins/client
