#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Runs greed.c where an instruction takes a nanosecond.
exec tools/vm/run --counted build/selftests/device/greed
