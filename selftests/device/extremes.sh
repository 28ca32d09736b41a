#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Runs extremes.c with no real-time clock, and room for a full schedule.
exec tools/vm/run --memory 2G --append initcall_blacklist=cmos_init \
	build/selftests/device/extremes
