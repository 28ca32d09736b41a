# SPDX-License-Identifier: GPL-2.0 OR MIT
# Debian's cron and ktriggerd, side by side on the same crontabs.

$(call unpack,cron,cron)

$(call guest-test,beside.sh)
$(call needs,build/bin/ktrigctl build/bin/ktriggerd selftests/daemon/lib.sh \
	$(cache)/cron /usr/lib/locale/C.utf8 \
	$(addprefix $(here)/,record sendmail crontabs) \
	$(patsubst %,/lib/x86_64-linux-gnu/security/pam_%.so,env limits loginuid permit))
$(call guest-programs,jq)
