# SPDX-License-Identifier: GPL-2.0 OR MIT
# libktrigger-client, the client of ktriggerd.

client-soname := libktrigger-client.so.0
client-flags := -Wl,-z,defs,--exclude-libs,ALL,-soname,$(client-soname) \
	-Wl,--version-script,lib/libktrigger.map

$(call shared,lib/$(client-soname),*.c,jansson $(client-flags))

build/lib/libktrigger-client.so: build/lib/$(client-soname)
	$(call say,LN) ln -sf $(<F) $@

all: build/lib/libktrigger-client.so
