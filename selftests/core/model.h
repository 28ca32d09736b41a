/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A model of the core, for the seeded test and the fuzzer. A mismatch aborts. */
#ifndef MODEL_H
#define MODEL_H

#include "rig.h"

#define MODEL_MOST 6000
#define MODEL_ACTIONS 16

/* What the caller does not choose, it draws from @rig. */
struct model *model_new(struct rig *rig);
/* Fire all that is left, and free the model. Returns how many fired in all. */
u64 model_finish(struct model *model);

/* Choose anew where deadlines gather. */
void model_pick_clusters(struct model *model);
/* Act on up to @count triggers, 1 to KT_CHUNK. It adds only up to @size. */
void model_play(struct model *model, u32 action, u32 count, u32 size);
void model_compare(struct model *model);

#endif /* MODEL_H */
