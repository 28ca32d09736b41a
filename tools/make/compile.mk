# SPDX-License-Identifier: GPL-2.0 OR MIT
# How user-space C is compiled and linked, in each of its variants.

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
CC32 ?= i686-linux-gnu-gcc

base-cflags := -std=gnu11 -Wall -Wextra -pthread -D_GNU_SOURCE \
	-D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 \
	-DKTRIGGER_VERSION='"$(VERSION)"' -Iuapi -Ilib/include -Ilib/common
test-cflags := -Iselftests/include -isystem $(linux-tools)

variants := plain asan tsan 32 fuzz coverage
cc.plain = $(CC) -fPIC -fno-semantic-interposition
cc.asan = $(CC) -fPIC -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer
cc.tsan = $(CC) -fPIC -fsanitize=thread
cc.32 = $(CC32) -static
cc.fuzz = clang -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
# A process that ends with _exit() would not write its counts.
cc.coverage = $(CC) -fPIC --coverage -fprofile-update=atomic -D_exit=exit

toolchain := $(call record,toolchain,$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) \
	$(base-cflags))

# What a program USES is pkg-config names, mixed with plain flags.
compile-flags := -D% -I% -W% -f% -O%
pkg-config = $(if $(filter-out -%,$2), \
	$(shell $(PKG_CONFIG) $1 $(sort $(filter-out -%,$2)) || \
		echo 'On Debian, "make setup" installs what is missing.' >&2))
comma := ,
uses-cflags = $(filter-out -Wl$(comma)%,$(filter $(compile-flags),$1)) \
	$(patsubst -I%,-isystem %,$(call pkg-config,--cflags,$1))
uses-libs = $(filter-out $(compile-flags),$(filter -%,$1)) \
	$(filter -Wl$(comma)%,$1) $(call pkg-config,--libs,$1)

# $(call source-cflags,SOURCE): for the compiler and the linters alike.
source-cflags = $(base-cflags) $(if $(filter selftests/%,$1),$(test-cflags)) \
	$(call uses-cflags,$(uses.$1)) $(CPPFLAGS)

# $(call objects,SOURCES,VARIANT) and $(call library,VARIANT)
objects = $(patsubst %.c,build/obj/$2/%.o,$1)
library = build/$(if $(filter plain,$1),lib,obj/$1)/libktrigger.a

define variant-rules
compile.$1 = $$(call say,CC) $$(cc.$1) $$(call source-cflags,$$<) $$(CFLAGS) \
	-MMD -MP -c -o $$@ $$<
build/obj/$1/selftests/%.o: selftests/%.c $(toolchain) | $(ready) $(linux-tools)
	$$(compile.$1)
build/obj/$1/%.o: %.c $(toolchain) | $(ready)
	$$(compile.$1)
endef
$(foreach v,$(variants),$(eval $(call variant-rules,$v)))

# $(call link-rule,OUTPUT,SOURCES,USES,VARIANT)
define link-rule
$(foreach s,$2,$(eval uses.$s += $3))
$(call objects,$(filter $(here)/%,$2),$4): $(here)/build.mk
$1: $(call objects,$2,$4) $(call library,$4)
	$$(call say,LD) $$(cc.$4) -pthread $$(CFLAGS) $$(LDFLAGS) -o $$@ \
		$$(filter %.o,$$^) $$(filter %.a,$$^) \
		$$(call uses-libs,$$(uses.$$@)) $$(LDLIBS)
uses.$1 := $3
endef

# $(call binary,PATH,SOURCES[,USES[,VARIANT]])
binary = $(eval $(call link-rule,build/$1,$(call local,$2),$3,$(or $4,plain)))

# $(call shared,PATH,SOURCES[,USES[,VARIANT]])
shared = $(call binary,$1,$2,-shared $3,$4)

# $(call program,NAME,SOURCES[,USES])
program = $(call binary,bin/$1,$2,$3)$(eval all: build/bin/$1)

# $(call uses,SOURCES,USES)
uses = $(foreach s,$(call local,$1),$(eval uses.$s += $2))

-include $(shell find build/obj -name '*.d' 2>/dev/null)
