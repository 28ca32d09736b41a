# SPDX-License-Identifier: GPL-2.0 OR MIT
# Job files and crontabs, through the reader itself and through ktrigctl check.

packages += jq

$(call host-test,definitions.c,asan,../../tools/jobfiles/*.c,inih)
$(call host-test,keys.sh crontabs.sh manual.sh)
$(call guest-test,trust.sh)
$(call needs,build/bin/ktrigctl $(here)/lib.sh)
