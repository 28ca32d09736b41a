// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A shared object that kills whatever loads it. */
#include <signal.h>

static void __attribute__((constructor)) on_load(void)
{
	raise(SIGKILL);
}
