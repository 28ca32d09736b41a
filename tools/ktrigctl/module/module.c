// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What load, unload and status share. */
#include <libkmod.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../output/output.h"
#include "module.h"

bool module_is_loaded(void)
{
	return !access(MODULE_FOLDER, F_OK);
}

char *read_attribute(const char *path)
{
	FILE *file = fopen(path, "re");
	char line[256];
	bool read;

	if (!file)
		return NULL;
	read = fgets(line, sizeof(line), file);
	fclose(file);
	return read ? must(strndup(line, strcspn(line, "\n"))) : NULL;
}

struct kmod_ctx *module_context(void)
{
	struct kmod_ctx *context = must(kmod_new(NULL, NULL));

	kmod_set_log_priority(context, 0);
	return context;
}

struct kmod_module *module_by_name(struct kmod_ctx *context)
{
	struct kmod_module *module = NULL;

	kmod_module_new_from_name(context, MODULE_NAME, &module);
	return must(module);
}
