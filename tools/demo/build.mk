# SPDX-License-Identifier: GPL-2.0 OR MIT
# make demo: the module at work in a throwaway machine.

# A million timeouts, from ten minutes to a day away.
build/demo/million.tsv: $(here)/build.mk
	$(call say,GEN) awk 'BEGIN { for (n = 1; n <= 1000000; n++) \
		printf "+%dms\t%d\n", 600000 + rand() * 85800000, n }' >$@

demo: build/bin/ktrigctl build/demo/million.tsv $(call guest,6.12)
	@echo "Booting a throwaway machine. Nothing is loaded into this one."
	@tools/vm/run --no-module --file build/demo/million.tsv \
		$(addprefix --file ,$(wildcard /usr/lib/locale/C.utf8)) \
		--env "LC_CTYPE=C.$$(locale charmap)" --env "NO_COLOR=$$NO_COLOR" \
		--env "SCREEN=$$(test -t 2 && echo "$$TERM")" \
		tools/demo/demo.sh build/demo/million.tsv
