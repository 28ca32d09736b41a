/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Users and groups as text: a name or else the number, until the next call. */
#ifndef KTRIGCTL_OWNERS_H
#define KTRIGCTL_OWNERS_H

#include <sys/types.h>

const char *user_name(uid_t user);
const char *group_name(gid_t group);

#endif /* KTRIGCTL_OWNERS_H */
