# SPDX-License-Identifier: GPL-2.0 OR MIT
# Starts ktriggerd's commands. It forks twice for each, so it links to libc
# alone, and binds its symbols before the first fork.

launch-sources := *.c $(addprefix ../ktriggerd/,base.c buffer.c log.c \
	process/identity.c process/launch.c)
launch-uses := -Wno-unused-parameter -Wl,-z,now,-z,noseparate-code

$(call program,ktriggerd-launch,$(launch-sources),$(launch-uses))
$(call binary,selftests/daemon/ktriggerd-launch,$(launch-sources),$(launch-uses),asan)

build/bin/ktriggerd: | build/bin/ktriggerd-launch
build/selftests/daemon/ktriggerd: | build/selftests/daemon/ktriggerd-launch
