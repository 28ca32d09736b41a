/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What each owner of schedules holds, against the limits. */
#ifndef KT_QUOTA_H
#define KT_QUOTA_H

#include <linux/types.h>
#include <linux/uidgid.h>
#include <linux/workqueue.h>

enum kt_resource {
	KT_TRIGGERS,
	KT_SCHEDULES,
	KT_RATE, /* in KT_RATE_UNIT parts of a firing a second */
	KT_MEMORY, /* in bytes */
	KT_RESOURCES,
};

#define KT_RATE_UNIT 1000000

struct kt_account;

void kt_quota_init(void);
struct kt_account *kt_account_get(kuid_t owner);
void kt_account_put(struct kt_account *account);

/*
 * Charge as much of @most as the limits allow, and return it. If that is less
 * than @least, charge nothing and return the errno of the limit.
 */
s64 kt_charge_some(struct kt_account *account, enum kt_resource resource,
		   s64 least, s64 most);
int kt_charge(struct kt_account *account, enum kt_resource resource,
	      s64 amount);
void kt_uncharge(struct kt_account *account, enum kt_resource resource,
		 s64 amount);

/* Run @work at ordinary priority, after the rest of this owner's. */
void kt_queue_work(struct kt_account *account, struct work_struct *work);

/* Whether the owner may work ahead of every process, and for how long it did. */
bool kt_may_hurry(const struct kt_account *account, u64 now);
void kt_charge_hurry(struct kt_account *account, u64 start, u64 end);

#endif /* KT_QUOTA_H */
