# SPDX-License-Identifier: GPL-2.0 OR MIT
# The cost of cron expressions, and of times as text.

$(call binary,bench/calendar-bench,main.c)

.PHONY: bench-calendar
bench: bench-calendar
bench-calendar: build/bench/calendar-bench
	@$<
