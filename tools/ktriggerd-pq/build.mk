# SPDX-License-Identifier: GPL-2.0 OR MIT
# ktriggerd's connection to PostgreSQL. Each build of the daemon has one beside it.

packages += libpq-dev

$(call program,ktriggerd-pq,main.c,libpq)
$(call binary,selftests/daemon/ktriggerd-pq,main.c,libpq,asan)

build/bin/ktriggerd: | build/bin/ktriggerd-pq
build/selftests/daemon/ktriggerd: | build/selftests/daemon/ktriggerd-pq
