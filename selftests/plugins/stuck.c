// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A shared object that never finishes loading. */
#include <unistd.h>

static void __attribute__((constructor)) on_load(void)
{
	pause();
}
