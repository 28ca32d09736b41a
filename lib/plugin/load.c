// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Loads a plugin's shared object. */
#include <dlfcn.h>
#include <errno.h>
#include <ktrigger/plugin.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"

struct loaded {
	struct ktrigger_plugin plugin; /* first, so that it stands for all */
	void *object;
};

static int check(const struct ktrigger_plugin *plugin,
		 struct ktrigger_error *error)
{
	if (!plugin)
		return kt_fail(
			error, -ENOEXEC,
			"it is no plugin: it does not define ktrigger_plugin");
	if (plugin->abi != KTRIGGER_PLUGIN_ABI)
		return kt_fail(
			error, -ENOEXEC,
			"its abi is %u, not %u; build it again with .abi = KTRIGGER_PLUGIN_ABI",
			plugin->abi, KTRIGGER_PLUGIN_ABI);
	if (!plugin->next && !plugin->run)
		return kt_fail(
			error, -ENOEXEC,
			"it has neither a schedule (next) nor an action (run)");
	return 0;
}

/* The loader's words, less the path that they may open with. */
static const char *loader_error(const char *path)
{
	const char *text = dlerror();
	size_t length = strlen(path);

	if (!strncmp(text, path, length) && !strncmp(text + length, ": ", 2))
		return text + length + 2;
	return text;
}

int ktrigger_plugin_load(const struct ktrigger_plugin **plugin,
			 const char *path, struct ktrigger_error *error)
{
	const struct ktrigger_plugin *found;
	struct loaded *loaded;
	void *object;
	int err;

	/* Without one, dlopen() would search the library path. */
	if (!strchr(path, '/'))
		return kt_fail(error, -EINVAL,
			       "a plugin's path must hold a slash, as in ./%s",
			       path);
	object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	if (!object)
		return kt_fail(error, -ENOEXEC, "it does not load: %s",
			       loader_error(path));

	found = dlsym(object, "ktrigger_plugin");
	err = check(found, error);
	loaded = err ? NULL : malloc(sizeof(*loaded));
	if (!loaded) {
		dlclose(object);
		return err ?: kt_fail(error, -ENOMEM, "out of memory");
	}
	*loaded = (struct loaded){ .plugin = *found, .object = object };
	*plugin = &loaded->plugin;
	return 0;
}

void ktrigger_plugin_unload(const struct ktrigger_plugin *plugin)
{
	struct loaded *loaded = (struct loaded *)plugin;

	if (loaded)
		dlclose(loaded->object);
	free(loaded);
}
