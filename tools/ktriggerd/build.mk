# SPDX-License-Identifier: GPL-2.0 OR MIT
# ktriggerd, the daemon.

packages += libjansson-dev libsqlite3-dev libsystemd-dev

ktriggerd-sources := *.c */*.c */*/*.c ../jobfiles/*.c ../../lib/client/*.c
ktriggerd-uses := inih jansson libsystemd sqlite3 -Wno-unused-parameter

$(call program,ktriggerd,$(ktriggerd-sources),$(ktriggerd-uses))
$(call binary,selftests/daemon/ktriggerd,$(ktriggerd-sources),$(ktriggerd-uses),asan)
