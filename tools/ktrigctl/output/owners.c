// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Users and groups as text. */
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>

#include "output.h"
#include "owners.h"

static void replace(char **text, const char *name, unsigned int number)
{
	free(*text);
	*text = name ? formatted("%s", name) : formatted("%u", number);
}

const char *user_name(uid_t user)
{
	const struct passwd *entry;
	static char *text;
	static uid_t last;

	/* A file's jobs all have one owner, and NSS can be slow. */
	if (text && user == last)
		return text;
	entry = getpwuid(user);
	replace(&text, entry ? entry->pw_name : NULL, user);
	last = user;
	return text;
}

const char *group_name(gid_t group)
{
	const struct group *entry = getgrgid(group);
	static char *text;

	replace(&text, entry ? entry->gr_name : NULL, group);
	return text;
}
