# SPDX-License-Identifier: GPL-2.0 OR MIT
# Server-side triggers: through the socket, and through a real sshd.

packages += jq libnss-wrapper libwrap0 openssh-client socat sqlite3

$(call unpack,openssh,openssh-server)

$(call binary,$(here)/scenarios,scenarios/*.c ../../lib/client/*.c,jansson,asan)
$(call binary,$(here)/wire,wire.c)
$(call shared,$(here)/ticks.so,ticks.c)

$(call host-test,commands.sh dead_link.sh skew.sh triggers.sh)
$(call needs,build/bin/ktrigctl build/bin/ktriggerd $(cache)/openssh \
	build/selftests/daemon/ktriggerd build/examples/plugins/counter.so \
	build/lib/libktrigger-client.so build/selftests/cluster/ahead.so \
	build/examples/client/anywhere build/examples/client/repeat \
	$(addprefix build/$(here)/,scenarios ticks.so wire))
