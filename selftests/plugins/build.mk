# SPDX-License-Identifier: GPL-2.0 OR MIT
# Plugins, inside a client and under ktriggerd.

$(call shared,selftests/plugins/probe.so,probe.c)
$(call shared,selftests/plugins/second.so,probe.c second.c)
$(call shared,selftests/plugins/broken.so,broken.c)
$(call shared,selftests/plugins/stuck.so,stuck.c)

$(call host-test,client.c,asan)
$(call host-test,catchup.sh hosted.sh guide.sh)
$(call needs,build/bin/ktrigctl build/selftests/daemon/ktriggerd \
	$(addprefix build/selftests/plugins/,probe.so second.so broken.so stuck.so) \
	build/examples/plugins/counter.so build/examples/plugins/client)
