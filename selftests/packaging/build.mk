# SPDX-License-Identifier: GPL-2.0 OR MIT
# make install into a scratch folder, the usual failures, and in make torture a
# new user's machine.

packages += g++

$(call host-test,failures.sh install.sh)
$(call needs,build/bin/ktrigctl $(call guest,6.12))

machines := build/machines
machine-scripts := $(wildcard $(here)/machine/*) selftests/docs/shown

.PHONY: torture-install setup-machines
setup-machines: | setup-deb
	@tools/make/install-packages fakeroot mmdebstrap uidmap

$(machines)/debs/disk: $(deb-changes) $(machine-scripts) | setup-machines
	$(call say,DISK) selftests/packaging/machine/make-disk $(@D) debs \
		build/deb docs/install.md selftests/docs/shown

$(machines)/git/disk: $(packaged) $(machine-scripts) | setup-machines
	$(call say,DISK) selftests/packaging/machine/make-disk $(@D) git $(tree)

boots.debs := 6.1:first-boot.sh 6.12:second-kernel.sh 6.12:no-headers.sh
boots.git := 6.12:from-git.sh

build/results/machine-%.log: $(machines)/%/disk FORCE
	$(call say,TEST,'machine $*') selftests/packaging/machine/boot $(<D) \
		$(boots.$*) >$@ 2>&1

torture-steps += install
torture-install: $(foreach m,debs git,build/results/machine-$m.log)
	@awk -f selftests/report.awk $^ </dev/null
