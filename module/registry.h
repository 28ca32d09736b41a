/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Named schedules, and who may do what with them. */
#ifndef KT_REGISTRY_H
#define KT_REGISTRY_H

#include "schedule.h"

#define KT_ACCESS_ALL (KTRIGGER_ACCESS_READ | KTRIGGER_ACCESS_WRITE)

/* Those that return a schedule give the caller a reference to it. */
struct kt_schedule *kt_registry_create(const struct ktrigger_config *config);
struct kt_schedule *kt_registry_open(const struct ktrigger_open *request);
struct kt_schedule *kt_registry_next(u32 owner, const char *name);
int kt_registry_destroy(struct kt_schedule *schedule);

u32 kt_granted_access(const struct kt_schedule *schedule);
bool kt_may_control(const struct kt_schedule *schedule);

#endif /* KT_REGISTRY_H */
