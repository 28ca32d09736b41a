/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Becoming a job's user. Looking one up can wait on the network, so the daemon
 * leaves that to its children.
 */
#ifndef KTRIGGERD_IDENTITY_H
#define KTRIGGERD_IDENTITY_H

#include <ktrigger/error.h>
#include <sys/types.h>

struct identity {
	uid_t uid;
	gid_t gid;
	gid_t *groups; /* looked up only by root, who alone can take them on */
	size_t group_count;
	char *name;
	char *home;
};

/*
 * Look up @user, or @owner if that is NULL. Fails with -ENOENT, or with -EPERM
 * if the owner may not run jobs as that user.
 */
int identity_find(struct identity *identity, uid_t owner, const char *user,
		  struct ktrigger_error *error);

/* @identity must have been zeroed before identity_find(). */
void identity_free(struct identity *identity);

/* Take on the user's groups and ids for good. */
int identity_assume(const struct identity *identity);

#endif /* KTRIGGERD_IDENTITY_H */
