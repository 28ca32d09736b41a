# SPDX-License-Identifier: GPL-2.0 OR MIT
# ktriggerd, built with sanitizers, as any user.

packages += jq procps socat sqlite3

$(call host-test,crash.sh history.sh policies.sh reload.sh socket.sh)
$(call binary,$(here)/orphan_socket,orphan_socket.c)
$(call needs,build/bin/ktrigctl build/bin/ktriggerd build/$(here)/ktriggerd \
	build/$(here)/orphan_socket)

# Parts of it alone.
daemon-parts = $(addprefix ../../tools/ktriggerd/,base.c log.c $1)
store-parts := $(call daemon-parts,store/store.c)
link-parts := $(call daemon-parts,buffer.c loop.c paths.c cluster/link.c)
link-uses := libsystemd -Wno-unused-parameter -Wl,--wrap=start_timer
keeper-parts := $(call daemon-parts,buffer.c process/identity.c process/launch.c) \
	$(patsubst %,../../tools/ktriggerd-launch/%.c,command keeper mail report)
keeper-uses := -Wno-unused-parameter -Wl,--wrap=waitpid,--wrap=clock_gettime
$(call host-test,keeper.c,plain,$(keeper-parts),$(keeper-uses))
$(call host-test,store.c,plain,$(store-parts),sqlite3 -Wno-unused-parameter)
$(call host-test,patience.c,asan,$(link-parts),$(link-uses))

.PHONY: torture-daemon
torture-steps += daemon
torture-daemon: build/bin/ktrigctl build/bin/ktriggerd
	@PATH="$(CURDIR)/build/bin:$$PATH" KTRIGGER_BUILD="$(CURDIR)/build" \
		KILLS=$${KILLS:-1000} SEED=$${SEED:-$$$$} selftests/daemon/crash.sh
