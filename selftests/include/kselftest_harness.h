/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The kernel's harness, with a time limit that suits an emulated machine. */
#pragma GCC system_header
#include_next <kselftest_harness.h>

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 300
