// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Becoming a job's user. */
#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../base.h"
#include "fail.h"
#include "identity.h"

static void find_groups(struct identity *identity)
{
	int count = 16;

	identity->groups = NULL;
	do {
		identity->groups = need(
			reallocarray(identity->groups, count, sizeof(gid_t)));
	} while (getgrouplist(identity->name, identity->gid, identity->groups,
			      &count) < 0);
	identity->group_count = MIN(count, NGROUPS_MAX);
}

int identity_find(struct identity *identity, uid_t owner, const char *user,
		  struct ktrigger_error *error)
{
	const struct passwd *entry = user ? getpwnam(user) : getpwuid(owner);
	uid_t self = geteuid();

	if (entry) {
		identity->uid = entry->pw_uid;
		identity->gid = entry->pw_gid;
		identity->name = need(strdup(entry->pw_name));
		identity->home = need(strdup(entry->pw_dir));
	} else if (user) {
		return kt_fail(error, -ENOENT, "there is no user %s", user);
	} else if (owner == self) {
		/* Containers often run under a uid that has no name. */
		identity->uid = self;
		identity->gid = getegid();
		identity->name = format_text("%u", self);
		identity->home = need(strdup("/"));
	} else {
		return kt_fail(error, -ENOENT, "no user has the uid %u", owner);
	}

	if (owner && identity->uid != owner)
		return kt_fail(error, -EPERM,
			       "only root's jobs may run as another user (%s)",
			       identity->name);
	if (self && identity->uid != self)
		return kt_fail(error, -EPERM,
			       "ktriggerd must run as root to run a job as %s",
			       identity->name);
	if (!self)
		find_groups(identity);
	return 0;
}

int identity_assume(const struct identity *identity)
{
	/* Without privilege, identity_find() allows only oneself. */
	if (geteuid())
		return 0;

	/* In a user namespace even root may be unable to change its groups. */
	if (setgroups(identity->group_count, identity->groups) && identity->uid)
		return -errno;
	if (setgid(identity->gid) || setuid(identity->uid))
		return -errno;
	return 0;
}

void identity_free(struct identity *identity)
{
	free(identity->groups);
	free(identity->name);
	free(identity->home);
}
