/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The kernel's harness, with a leak check and time for an emulated machine. */
#pragma GCC system_header

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#include <string.h>
#include <unistd.h>

/*
 * The harness ends each test with _exit(), which skips the leak check. Check
 * in its own functions alone: a child that a test forks may leave anything.
 */
static inline int check_leaks_in(const char *function, int status)
{
	if (!strcmp(function, "__run_test") ||
	    !strncmp(function, "wrapper_", 8))
		__lsan_do_leak_check();
	return status;
}

#define _exit(status) _exit(check_leaks_in(__func__, status))
#endif

#include_next <kselftest_harness.h>

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 300
