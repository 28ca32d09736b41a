# SPDX-License-Identifier: GPL-2.0 OR MIT
# ktrigctl's own commands.

packages += bash-completion bsdutils jq kmod strace util-linux

# The original is not there until set-up has run.
build/$(here)/bash_completion: | $(ready)
	$(call say,COPY) cp /usr/share/bash-completion/bash_completion $@

$(call host-test,usage.sh wait.sh run.sh job_add.sh)
$(call guest-test,wait.sh load.sh named.sh access.sh file.sh watch.sh)
$(call guest-test,completion.sh demo.sh examples.sh)
$(call needs,build/bin/ktrigctl build/bin/ktriggerd $(here)/helpers.sh)
$(call needs,build/$(here)/bash_completion tools/ktrigctl/completion.bash)
$(call needs,tools/demo/demo.sh selftests/docs/shown)
$(call needs,docs/man/ktrigctl.1.scd docs/man/ktrigger-calendar.7.scd)
$(call guest-programs,bash kmod script setpriv strace)
