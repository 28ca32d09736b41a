# SPDX-License-Identifier: GPL-2.0 OR MIT
# ktrigctl, the command-line tool.

packages += libjansson-dev libkmod-dev libsmartcols-dev

ktrigctl-sources := *.c */*.c ../jobfiles/*.c ../../lib/client/*.c
ktrigctl-uses := inih jansson libkmod smartcols

$(call program,ktrigctl,$(ktrigctl-sources),$(ktrigctl-uses))
$(call uses,daemon/job*.c,-Wno-unused-parameter)
