# SPDX-License-Identifier: GPL-2.0 OR MIT
# make install, make uninstall and make deb. docs/install.md is the manual.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
UNITDIR ?= $(PREFIX)/lib/systemd/system
plugin-folder := $(abspath $(PREFIX)/lib/ktrigger/plugins)

# They end up inside units, pkg-config files and C strings.
odd-characters := ' " \ ` $$ % & | ; \# ( ) < > * ? $(comma)
$(foreach v,PREFIX LIBDIR UNITDIR,$(if $(strip $(filter-out 1,$(words $($v))) \
	$(filter-out /%,$($v)) $(foreach c,$(odd-characters),$(findstring $c,$($v)))), \
	$(error $v is "$($v)": give an absolute path with no space or punctuation)))

# A new PREFIX recompiles only the few sources that name the plugin folder.
plugin-users := $(shell grep -rl --include '*.c' JOB_PLUGIN_FOLDER tools)
$(foreach s,$(plugin-users), \
	$(eval uses.$s += -DJOB_PLUGIN_FOLDER='"$(plugin-folder)"'))
$(foreach v,$(variants),$(call objects,$(plugin-users),$v)): \
	$(call record,plugin-folder,$(plugin-folder))

installable := $(man-pages) \
	$(addprefix build/bin/,ktrigctl ktriggerd ktriggerd-launch ktriggerd-pq) \
	$(foreach l,libktrigger libktrigger-client,build/lib/$l.a build/lib/$l.so)

.PHONY: installable install uninstall deb setup-deb
installable install: $(installable)

# make itself exports DESTDIR, which may hold any character.
install uninstall:
	@VERSION=$(VERSION) PREFIX=$(abspath $(PREFIX)) LIBDIR=$(abspath $(LIBDIR)) \
		UNITDIR=$(abspath $(UNITDIR)) PLUGINDIR=$(plugin-folder) \
		MODULE_SOURCES='$(module-sources)' tools/packaging/install $@

tree := $(call sources-in,$(wildcard Makefile Kbuild LICENSE *.md docs lib \
	module selftests tools uapi))
packaged := $(filter-out selftests/% tools/bench/% tools/vm/%,$(tree))
deb-changes := build/deb/ktrigger.changes

# The packaging tools are many, so only this goal installs them.
setup-deb: | $(ready)
	@tools/make/install-packages build-essential lintian $$(sed -n \
		'/^Build-Depends:/,/^[^ ]/ s/^ \([^ ,]*\).*/\1/p' \
		tools/packaging/debian/control | sed 's/-compat$$//')

deb: $(deb-changes)
$(deb-changes): $(packaged) | setup-deb
	$(call say,DEB,$(@D)) tools/packaging/build-debs $(VERSION) $@ $(tree)
