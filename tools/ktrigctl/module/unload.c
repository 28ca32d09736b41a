// SPDX-License-Identifier: GPL-2.0 OR MIT
/* unload: remove the module, or say what holds it. */
#include <errno.h>
#include <glob.h>
#include <ktrigger/handle.h>
#include <libkmod.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "../named/named.h"
#include "../output/format.h"
#include "module.h"

static void report_schedules(void)
{
	struct ktrigger_status status = {};

	while (ktrigger_next_schedule(&status, NULL) > 0) {
		const char *label = schedule_label(&status);

		report("  schedule %s, with %s trigger%s: ktrigctl destroy %s",
		       label, grouped(status.live).text, plural(status.live),
		       label);
	}
}

static void report_processes(void)
{
	struct stat device;
	long last = 0;
	glob_t fds;

	if (stat(KTRIGGER_DEVICE, &device) ||
	    glob("/proc/[0-9]*/fd/*", 0, NULL, &fds))
		return;

	for (size_t i = 0; i < fds.gl_pathc; i++) {
		long pid = strtol(fds.gl_pathv[i] + strlen("/proc/"), NULL, 10);
		char *path, *name;
		struct stat file;

		if (pid == last || stat(fds.gl_pathv[i], &file) ||
		    !S_ISCHR(file.st_mode) || file.st_rdev != device.st_rdev)
			continue;
		last = pid;
		path = formatted("/proc/%ld/comm", pid);
		name = read_attribute(path);
		report("  process %ld (%s), which has the device open", pid,
		       name ?: "gone");
		free(name);
		free(path);
	}
	globfree(&fds);
}

static int remove_module(struct call *call)
{
	struct kmod_module *module;
	struct kmod_ctx *context;
	int code;

	no_options(call);
	expect_operands(call, "");
	if (!module_is_loaded())
		return EXIT_SUCCESS;

	context = module_context();
	module = module_by_name(context);
	code = kmod_module_remove_module(module, 0);
	kmod_module_unref(module);
	kmod_unref(context);

	if (code == -EPERM)
		fail("only root may unload modules; try 'sudo ktrigctl unload'");
	if (code == -EWOULDBLOCK) {
		report("cannot unload the module while it is in use by:");
		report_schedules();
		report_processes();
		return EXIT_FAILURE;
	}
	if (code && code != -ENOENT)
		fail("cannot unload the module: %s", strerror(-code));
	return EXIT_SUCCESS;
}

const struct command unload_command = {
	.name = "unload",
	.summary = "Remove the module, or say what holds it",
	.help = "Named schedules hold the module, so that unloading never drops a trigger.\n",
	.run = remove_module,
};
