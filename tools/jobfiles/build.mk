# SPDX-License-Identifier: GPL-2.0 OR MIT
# The reader of job files, which is part of both ktriggerd and ktrigctl.

packages += libinih-dev

$(call uses,*.c,inih)
