# SPDX-License-Identifier: GPL-2.0 OR MIT

$(call host-test,examples.sh)
$(call needs,examples $(call guest,6.12))
