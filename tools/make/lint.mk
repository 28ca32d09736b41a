# SPDX-License-Identifier: GPL-2.0 OR MIT
# The formatter, the linters and the static checks. Each check of a file leaves
# a stamp in build/lint, and runs again only when something it read changes.

packages += clang-format clang-tidy perl shellcheck sparse

FILES ?= module uapi lib tools selftests docs .ci

ifneq ($(filter format lint,$(MAKECMDGOALS)),)
$(foreach f,$(FILES),$(if $(wildcard $f),,$(error FILES: there is no $f)))
all-files := $(call sources-in,$(FILES))
man-files := $(filter %.scd,$(all-files))
c-files := $(filter %.c %.h,$(all-files))
shell-files := $(sort $(filter %.sh,$(all-files)) $(shell awk \
	'/^.!.*(\/| )(ba|da)?sh( |$$)/ { print FILENAME } { nextfile }' \
	$(all-files) </dev/null))
endif

# All of module/ but its core compiles only against a kernel.
kernel-only := $(filter-out module/core/%,$(filter module/%,$(c-files)))
user-sources := $(filter-out $(kernel-only),$(filter %.c,$(c-files)))

build/lint/%.style: % .clang-format .checkpatch.conf | $(ready) $(linux-tools)
	$(call say,STYLE,$<) clang-format --dry-run --Werror $<
	@perl $(linux-tools)/checkpatch.pl --file $<
	@touch $@

# gcc finds some faults only when it optimises.
build/lint/%.tidy: % .clang-tidy $(toolchain) | $(ready) $(linux-tools)
	$(call say,TIDY,$<) $(CC) $(call source-cflags,$<) -O2 -Werror \
		-MMD -MP -MT $@ -MF $@.d -S -o /dev/null $<
	@$(call unless-fine,clang-tidy --quiet $< -- $(call source-cflags,$<))
	@touch $@

build/lint/%.shell: % $(filter %.sh,$(shell-files)) | $(ready)
	$(call say,SHELL,$<) shellcheck --external-sources $<
	@touch $@

build/lint/docs/man/%.scd.man: build/man/% tools/make/check-man
	$(call say,MAN,$*) tools/make/check-man $<
	@touch $@

# A clean build of the module is silent, so any word from it is a finding.
build/lint/module-%.sparse: $(module-sources) $(module-list) \
		build/guest/%/linked
	+$(call say,SPARSE,'module for $*') rm -rf $(basename $@); \
	{ $(call kbuild-in,$(basename $@),$*) -s V=0 W=1 C=2 modules; } \
		>$@.log 2>&1 && ! test -s $@.log || { cat $@.log >&2; exit 1; }
	@touch $@

# $(call unless-fine,COMMAND): shows its output only if it fails.
unless-fine = output=$$($1 2>&1) || { printf '%s\n' "$$output" >&2; exit 1; }

.PHONY: format lint
format: | $(ready)
	@$(if $(c-files),clang-format -i $(c-files))

lint: $(if $(filter module/% uapi/%,$(c-files)), \
		$(KERNELS:%=build/lint/module-%.sparse)) \
	$(user-sources:%=build/lint/%.tidy) $(c-files:%=build/lint/%.style) \
	$(shell-files:%=build/lint/%.shell) $(man-files:%=build/lint/%.man)

# One run should show every finding.
ifeq ($(MAKECMDGOALS),lint)
MAKEFLAGS += --keep-going --output-sync=target
endif

-include $(wildcard $(user-sources:%=build/lint/%.tidy.d))
