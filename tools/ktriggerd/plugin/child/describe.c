// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A host at work for `job plugins`. Each plugin gets a process to crash in. */
#include <dirent.h>
#include <fnmatch.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../base.h"
#include "child.h"

#define LOAD_SECONDS 10
/* Unlike any status that a plugin's constructor is likely to exit with. */
#define EXIT_DESCRIBED 77

static json_t *text(const char *string)
{
	return json_string(string) ?: json_null();
}

/* Send @description, which this releases, with the plugin's name and path. */
static void send_description(const char *path, json_t *description)
{
	const char *file = basename(path);
	json_t *whole =
		need(json_pack("{so? so}", "name",
			       json_stringn(file, strlen(file) - strlen(".so")),
			       "path", text(path)));
	char *json;

	json_object_update_new(whole, need(description));
	json = need(json_dumps(whole, JSON_COMPACT));
	child_send((struct wire_header){ .type = WIRE_DESCRIPTION }, json);
	free(json);
	json_decref(whole);
}

static void send_error(const char *path, const char *why)
{
	send_description(path, json_pack("{so}", "error", text(why)));
}

static void describe(const char *path)
{
	const struct ktrigger_parameter *parameter;
	const struct ktrigger_plugin *plugin;
	struct ktrigger_error error;
	int copy = memfd_create("plugin", 0);
	json_t *parameters;

	if (copy < 0)
		child_fail("cannot make a copy of %s: %m", path);
	if (child_load(&plugin, path, copy, &error)) {
		send_error(path, error.message);
		return;
	}
	parameters = need(json_array());
	for (parameter = plugin->parameters; parameter && parameter->name;
	     parameter++)
		json_array_append_new(
			parameters, json_pack("{so,so,so,sb}", "name",
					      text(parameter->name), "help",
					      text(parameter->help), "default",
					      text(parameter->fallback),
					      "required", parameter->required));
	send_description(path,
			 json_pack("{so,sb,sb,so}", "summary",
				   text(plugin->summary), "schedule",
				   !!plugin->next, "action", !!plugin->run,
				   "parameters", parameters));
}

static void describe_apart(const char *path)
{
	pid_t child = fork();
	int status;

	if (!child) {
		alarm(LOAD_SECONDS);
		describe(path);
		_exit(EXIT_DESCRIBED);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0)
		child_fail("cannot start a process: %m");
	if (WIFSIGNALED(status))
		send_error(path, WTERMSIG(status) == SIGALRM ?
					 "it hung while loading" :
					 "it crashed while loading");
	else if (WEXITSTATUS(status) != EXIT_DESCRIBED)
		send_error(path, "it exited while loading");
}

static int is_plugin(const struct dirent *entry)
{
	return !fnmatch("*.so", entry->d_name, FNM_PERIOD);
}

/* A folder that this user cannot read holds no plugins of theirs. */
static void describe_folder(const char *folder)
{
	struct dirent **entries = NULL;
	int i, count = scandir(folder, &entries, is_plugin, alphasort);

	for (i = 0; i < count; i++) {
		char *path = format_text("%s/%s", folder, entries[i]->d_name);

		describe_apart(path);
		free(path);
		free(entries[i]);
	}
	free(entries);
}

void child_list(const struct setup *setup)
{
	size_t i;

	for (i = 0; i < setup->folders.count; i++)
		describe_folder(setup->folders.items[i]);
	child_send((struct wire_header){ .type = WIRE_STOP }, NULL);
}
