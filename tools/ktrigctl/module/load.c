// SPDX-License-Identifier: GPL-2.0 OR MIT
/* load: find the module, insert it, and explain a refusal. */
#include <errno.h>
#include <libkmod.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "../command.h"
#include "../output/output.h"
#include "module.h"

#define IN_BUILD_TREE "/build/bin/ktrigctl"
#define REBUILD \
	"install its headers (on Debian, linux-headers-%s), then run 'make module' or 'dkms autoinstall'"
#define SIGN \
	"sign it, enrol the key with 'mokutil --import' (DKMS keeps its own in /var/lib/dkms/mok.pub), and reboot"

static const char *kernel_release(void)
{
	static struct utsname system;

	uname(&system);
	return system.release;
}

/* Whether the module's information has @key, starting with @word and @end. */
static bool declares(struct kmod_module *module, const char *key,
		     const char *word, size_t length, char end)
{
	struct kmod_list *list = NULL, *item;
	bool found = false;

	kmod_module_get_info(module, &list);
	kmod_list_foreach(item, list) {
		const char *value = kmod_module_info_get_value(item);

		if (!strcmp(kmod_module_info_get_key(item), key) &&
		    !strncmp(value, word, length) && value[length] == end)
			found = true;
	}
	kmod_module_info_free_list(list);
	return found;
}

static bool fits_this_kernel(struct kmod_module *module)
{
	const char *release = kernel_release();

	return declares(module, "vermagic", release, strlen(release), ' ');
}

static struct kmod_module *from_file(struct kmod_ctx *context, const char *path)
{
	struct kmod_module *module;
	int code = kmod_module_new_from_path(context, path, &module);

	if (code || access(path, R_OK))
		fail("cannot read %s: %s", path,
		     strerror(code ? -code : errno));
	if (!declares(module, "name", MODULE_NAME, strlen(MODULE_NAME), '\0'))
		fail("%s is not the module ktrigger.ko", path);
	return module;
}

/* The module of the build tree that this program is in, if there is one. */
static char *tree_module(void)
{
	char *self = realpath("/proc/self/exe", NULL);
	int top = self ? (int)(strlen(self) - strlen(IN_BUILD_TREE)) : -1;
	char *path = NULL;

	if (top >= 0 && !strcmp(self + top, IN_BUILD_TREE))
		path = formatted("%.*s/" MODULE_NAME ".ko", top, self);
	free(self);
	if (path && access(path, F_OK)) {
		free(path);
		return NULL;
	}
	return path;
}

/* The kernel ignores a parameter that it does not know, so check them here. */
static char *join_parameters(struct kmod_module *module, char **words,
			     int count)
{
	char *all = must(strdup(""));

	for (int i = 0; i < count; i++) {
		const char *value = strchr(words[i], '=');
		char *longer;

		if (!value || strpbrk(value, " \t\n\""))
			bad_value("'%s' is not PARAMETER=VALUE", words[i]);
		if (!declares(module, "parmtype", words[i], value - words[i],
			      ':'))
			bad_value(
				"the module has no parameter '%.*s'; 'modinfo -p %s' lists them",
				(int)(value - words[i]), words[i],
				kmod_module_get_path(module));
		longer = formatted("%s %s", all, words[i]);
		free(all);
		all = longer;
	}
	return all;
}

static bool attribute_has(const char *path, const char *text)
{
	char *value = read_attribute(path);
	bool has = value && strstr(value, text);

	free(value);
	return has;
}

static const char *why_forbidden(void)
{
	const char *lockdown = "/sys/kernel/security/lockdown";

	if (geteuid())
		return "only root may load modules; try 'sudo ktrigctl load'";
	if (attribute_has("/proc/sys/kernel/modules_disabled", "1"))
		return "kernel.modules_disabled forbids it until the next boot; list ktrigger in /etc/modules-load.d";
	if (attribute_has(lockdown, "[integrity]") ||
	    attribute_has(lockdown, "[confidentiality]"))
		return "the kernel is locked down, as under Secure Boot, and takes only signed modules; " SIGN;
	return "this needs CAP_SYS_MODULE, which a container lacks; load it on the host";
}

static _Noreturn void explain(struct kmod_module *module, int code,
			      bool parameters)
{
	const char *path = kmod_module_get_path(module);

	if (code == -EPERM)
		fail("cannot load %s: %s", path, why_forbidden());
	if (code == -EKEYREJECTED || code == -ENOKEY)
		fail("cannot load %s: the kernel takes only modules signed with a key that it trusts, as under Secure Boot; " SIGN,
		     path);
	if (access("/proc/modules", F_OK))
		fail("this kernel cannot load modules; wait and run work without one");
	if (code == -ENOEXEC || !fits_this_kernel(module))
		fail("cannot load %s: it was not built for this kernel, %s; " REBUILD,
		     path, kernel_release(), kernel_release());
	if (parameters && (code == -EINVAL || code == -ERANGE))
		bad_value(
			"cannot load %s: a parameter has a bad value; dmesg says which",
			path);
	fail("cannot load %s: %s; dmesg may say more", path, strerror(-code));
}

/* libkmod names a file's module after the file, and would miss our options. */
static int insert_file(struct kmod_module *file, struct kmod_module *named,
		       const char *parameters)
{
	char *all = formatted("%s%s", kmod_module_get_options(named) ?: "",
			      parameters);
	int code = kmod_module_insert_module(file, 0, all);

	free(all);
	return code == -EEXIST ? 0 : code;
}

/* As under modprobe, an install rule runs instead, and need not load it. */
static int insert_installed(struct kmod_module *module, const char *parameters)
{
	int code = kmod_module_probe_insert_module(module, 0, parameters, NULL,
						   NULL, NULL);
	const char *rule = kmod_module_get_install_commands(module);

	if (rule && !module_is_loaded())
		fail("the module was not loaded: a rule in modprobe.d runs '%s' instead",
		     rule);
	return code;
}

static int load_module(struct call *call)
{
	struct kmod_module *named, *module;
	struct kmod_ctx *context;
	char *parameters, *path;
	int files, code;

	no_options(call);
	expect_operands(call, "[FILE] [PARAMETER=VALUE]...");
	if (module_is_loaded()) {
		if (call->count)
			fail("the module is loaded already; unload it first, or change a limit in " MODULE_FOLDER
			     "/parameters");
		return EXIT_SUCCESS;
	}

	files = call->count && (!strchr(call->operands[0], '=') ||
				strchr(call->operands[0], '/'));
	path = files ? must(strdup(call->operands[0])) : tree_module();
	context = module_context();
	named = module_by_name(context);
	module = path ? from_file(context, path) : kmod_module_ref(named);
	if (!kmod_module_get_path(module))
		fail("the module is not built for this kernel, %s; " REBUILD
		     ", or name the file: ktrigctl load FILE",
		     kernel_release(), kernel_release());
	parameters = join_parameters(module, call->operands + files,
				     call->count - files);

	code = path ? insert_file(module, named, parameters) :
		      insert_installed(module, parameters);
	if (code)
		explain(module, code, call->count > files);

	free(parameters);
	free(path);
	kmod_module_unref(module);
	kmod_module_unref(named);
	kmod_unref(context);
	return EXIT_SUCCESS;
}

const struct command load_command = {
	.name = "load",
	.usage = "[FILE] [PARAMETER=VALUE]...",
	.summary = "Load the module into the running kernel",
	.help = "Without FILE it is the ktrigger.ko of the build tree that this program is in,\n"
		"or else the installed one. The parameters are the limits that status shows.\n",
	.run = load_module,
};
