// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Loading and unloading the module. */
#include <linux/miscdevice.h>
#include <linux/module.h>

#include "device.h"
#include "version.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

/* Root's alone until a udev rule says otherwise. */
static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "ktrigger",
	.fops = &kt_device_operations,
	.mode = 0600,
};

static int __init ktrigger_init(void)
{
	kt_quota_init();
	return misc_register(&device);
}

/* Files and names pin the module, so no schedule is left. */
static void __exit ktrigger_exit(void)
{
	misc_deregister(&device);
}

module_init(ktrigger_init);
module_exit(ktrigger_exit);

MODULE_DESCRIPTION("Millions of timed triggers behind one descriptor");
MODULE_LICENSE("Dual MIT/GPL");
MODULE_VERSION(KTRIGGER_VERSION);
