/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Checking the trie against what its layout promises. A breach aborts. */
#ifndef AUDIT_H
#define AUDIT_H

#include "rig.h"

void audit(const struct rig *rig);

#endif /* AUDIT_H */
