# SPDX-License-Identifier: GPL-2.0 OR MIT

packages += jq

$(call host-test,examples.sh documents.sh)
$(call needs,examples build/lib/libktrigger.a build/bin/ktrigctl \
	$(call guest,6.12))
