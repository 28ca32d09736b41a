# SPDX-License-Identifier: GPL-2.0 OR MIT
# Zones, cron expressions, durations and times.

packages += tzdata

compiled-zones := build/zoneinfo/fat build/zoneinfo/slim

$(compiled-zones): build/zoneinfo/%: $(wildcard /usr/share/zoneinfo/tzdata.zi) \
		| $(ready)
	$(call say,ZIC) rm -rf $@ $@.new; PATH=$$PATH:/usr/sbin \
		zic -b $* -d $@.new /usr/share/zoneinfo/tzdata.zi && mv $@.new $@

$(call host-test,cron_*.c text.c zone_*.c,asan)
$(call host-test,next.sh)
$(call needs,build/bin/ktrigctl $(compiled-zones))
