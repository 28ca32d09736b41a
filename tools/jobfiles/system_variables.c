// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The variables, such as LANG, that Debian's cron has pam_env give its jobs. */
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

/* cron sets these itself, whatever the files say. */
static bool is_reserved(const char *name)
{
	return !strcmp(name, "HOME") || !strcmp(name, "PATH") ||
	       !strcmp(name, "SHELL");
}

/* To pam_env, # starts a comment even inside quotes, and nothing expands. */
static bool take_line(struct job_variable **list, char *line)
{
	struct job_variable *variable;
	char *value, *end;

	line[strcspn(line, "#\n")] = '\0';
	line += strspn(line, BLANKS);
	if (!strncmp(line, "export ", strlen("export ")))
		line += strlen("export ");
	value = strchr(line, '=');
	if (!value)
		return true;
	*value++ = '\0';
	if (!made_of(line, ALPHANUMERIC "_") || is_reserved(line))
		return true;

	if (is_quote(*value)) {
		end = strchr(++value, '\0');
		if (end > value && is_quote(end[-1]))
			end[-1] = '\0';
	}
	variable = variable_new(*list, line, value);
	if (variable)
		*list = variable;
	return variable;
}

static bool take_file(struct job_variable **list, const char *path)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	bool ok = true;
	size_t size;

	if (!file)
		return errno != ENOMEM;
	while (ok && getline(&line, &size, file) > 0)
		ok = take_line(list, line);
	free(line);
	fclose(file);
	return ok;
}

bool variables_of_system(struct job_variable **list)
{
	return take_file(list, "/etc/environment") &&
	       take_file(list, "/etc/default/locale");
}
