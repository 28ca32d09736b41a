// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A workqueue that is bound to CPUs has to say so. */
#include <linux/workqueue.h>

static inline int probe(void)
{
	return WQ_PERCPU;
}
