/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A schedule as the uapi header describes it, in a plain array. */
#ifndef TORTURE_MODEL_H
#define TORTURE_MODEL_H

#include "torture.h"

#define MODEL_TRIGGERS 1500

struct model_trigger {
	struct ktrigger_info info;
	__u64 armed;
};

struct model {
	struct ktrigger_config config;
	bool paused;
	bool destroyed;
	__u64 armings;
	__u64 fired;
	__u64 missed;
	__u32 live;
	struct model_trigger triggers[MODEL_TRIGGERS];
};

struct model_trigger *model_find(struct model *model, __u64 id);

/* These return the element's errno. @id is what the device chose. */
int model_add(struct model *model, const struct ktrigger_add *add, __u64 id);
int model_move(struct model *model, const struct ktrigger_move *move);
int model_cancel(struct model *model, __u64 id);

/* The trigger that fires next, if that is due at @time. */
struct model_trigger *model_due(struct model *model, __u64 time);
struct ktrigger_firing model_fire(struct model *model, __u64 time);

#endif /* TORTURE_MODEL_H */
