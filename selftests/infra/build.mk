# SPDX-License-Identifier: GPL-2.0 OR MIT
# Tests of the checks themselves: each of them must be able to fail.

$(call host-test,*.sh)
$(call needs,$(call guest,6.12) $(linux-tools))
