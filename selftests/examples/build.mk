# SPDX-License-Identifier: GPL-2.0 OR MIT
# The examples do what they say.

$(call host-test,examples.sh)
$(call needs,examples $(call guest,6.12))
