# SPDX-License-Identifier: GPL-2.0 OR MIT
# ktriggerd in a cluster, with a PostgreSQL of the tests' own.

packages += libicu72 libreadline8 libxml2
$(call unpack,postgresql,postgresql-15 postgresql-client-15)

$(call shared,$(here)/ahead.so,ahead.c)
$(call host-test,chaos.sh nodes.sh outages.sh sessions.sh standby.sh)
$(call needs,build/bin/ktrigctl build/bin/ktriggerd \
	build/selftests/daemon/ktriggerd build/$(here)/ahead.so $(cache)/postgresql)

.PHONY: torture-cluster
torture-steps += cluster
torture-cluster: build/bin/ktrigctl build/bin/ktriggerd build/$(here)/ahead.so \
		$(cache)/postgresql
	@PATH="$(CURDIR)/build/bin:$$PATH" KTRIGGER_BUILD="$(CURDIR)/build" \
		BLOWS=$${BLOWS:-500} SEED=$${SEED:-$$$$} \
		selftests/cluster/chaos.sh
