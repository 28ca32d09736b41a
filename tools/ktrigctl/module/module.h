/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Where the kernel shows the module. */
#ifndef KTRIGCTL_MODULE_H
#define KTRIGCTL_MODULE_H

#include <stdbool.h>

#define MODULE_NAME "ktrigger"
#define MODULE_FOLDER "/sys/module/" MODULE_NAME

bool module_is_loaded(void);

/* The first line of a small file, to be freed; NULL if it cannot be read. */
char *read_attribute(const char *path);

/* A libkmod context that leaves the messages to us. */
struct kmod_ctx *module_context(void);

/* The module, whether or not it is installed or loaded. */
struct kmod_module *module_by_name(struct kmod_ctx *context);

#endif /* KTRIGCTL_MODULE_H */
