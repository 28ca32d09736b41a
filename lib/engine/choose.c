// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Choosing the engine for a new schedule. */
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "fail.h"
#include "engine.h"

#define VARIABLE "KTRIGGER_ENGINE"

static int engine_from_environment(struct ktrigger_error *error)
{
	const char *name = secure_getenv(VARIABLE);

	if (!name || !*name || !strcasecmp(name, "auto"))
		return KTRIGGER_ENGINE_AUTO;
	if (!strcasecmp(name, "kernel"))
		return KTRIGGER_ENGINE_KERNEL;
	if (!strcasecmp(name, "process"))
		return KTRIGGER_ENGINE_PROCESS;
	return kt_fail(error, -EINVAL,
		       VARIABLE
		       " is '%.100s': set it to kernel, process or auto",
		       name);
}

/* What about @config only the module can do, or NULL. */
static const char *needs_kernel(const struct ktrigger_config *config)
{
	if (config->name[0])
		return "named";
	if (config->flags & KTRIGGER_SCHEDULE_WAKE)
		return "waking";
	return config->flags & KTRIGGER_SCHEDULE_SIGNAL ? "signalling" : NULL;
}

int ktrigger_create(struct ktrigger **handle,
		    const struct ktrigger_config *config,
		    enum ktrigger_engine engine, struct ktrigger_error *error)
{
	int choice = (int)engine ?: engine_from_environment(error), code, fd;
	const char *feature = needs_kernel(config);
	struct ktrigger_error reason;

	if (engine > KTRIGGER_ENGINE_PROCESS)
		return kt_fail(error, -EINVAL, "unknown engine %u", engine);
	if (choice < 0)
		return choice;

	if (choice == KTRIGGER_ENGINE_PROCESS) {
		kt_fail(&reason, 0, "%s asks for the process engine",
			engine ? "the program" : VARIABLE);
	} else {
		fd = kt_open_device(&reason);
		if (fd >= 0) {
			code = kt_kernel_create(handle, fd, config, error);
			if (code)
				close(fd);
			return code;
		}
		if (choice == KTRIGGER_ENGINE_KERNEL)
			return kt_fail(error, fd, "%s", reason.message);
	}

	if (feature)
		return kt_fail(error, -EOPNOTSUPP,
			       "a %s schedule needs the kernel engine, but %s",
			       feature, reason.message);
	code = kt_process_create(handle, config, error);
	if (!code)
		(*handle)->reason = reason;
	return code;
}

enum ktrigger_engine ktrigger_engine(const struct ktrigger *handle)
{
	return handle->engine->kind;
}

const char *ktrigger_engine_reason(const struct ktrigger *handle)
{
	return handle->reason.message;
}
