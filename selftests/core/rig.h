/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* An owner for the core that counts its memory, and seeded random numbers. */
#ifndef RIG_H
#define RIG_H

#include <require.h>

#include "../../module/core/core.h"

#define US 1000ULL

struct rig {
	struct kt_core core;
	u64 now;
	u64 random;
	size_t bytes;
	size_t peak_bytes;
	u64 splits;
};

struct rig *rig_new(u64 seed);
/* Returns the bytes that the core failed to release. */
size_t rig_free(struct rig *rig);

u64 rig_below(struct rig *rig, u64 bound);
void rig_reserve(struct rig *rig, u32 count);

/* These end with a plan, as an owner's calls do. */
void rig_add(struct rig *rig, const u64 *deadlines, u32 count, u64 *ids);
u32 rig_read(struct rig *rig, struct ktrigger_firing *firings, u32 capacity);

/* Let time pass up to @until, splitting whenever the core asks. */
void rig_sleep(struct rig *rig, u64 until);

struct ktrigger_buckets rig_buckets(struct rig *rig);

#endif /* RIG_H */
