// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Limits for each owner, under a total for all but root: subordinate uids would
 * multiply a limit for each alone, and no user may crowd root out.
 */
#include <linux/hashtable.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/mutex.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/time64.h>

#include "quota.h"

/* An owner may hurry for half of one CPU's time, 100 us at a stretch. */
#define HURRY_SHARE 2
#define HURRY_CREDIT_NS (100 * NSEC_PER_USEC)

/**
 * struct kt_account - what one owner holds
 * @link: in accounts; guarded by accounts_lock
 * @users: schedules that point here; guarded by accounts_lock
 * @owner: constant
 * @queue: constant
 * @used: by enum kt_resource
 * @repaid_at: when the time that it hurried for will be within its share again
 */
struct kt_account {
	struct hlist_node link;
	unsigned int users;
	kuid_t owner;
	struct workqueue_struct *queue;
	atomic64_t used[KT_RESOURCES];
	atomic64_t repaid_at;
};

/**
 * struct kt_limit - the limits on one resource
 * @user: for each owner but root; a module parameter, like the next two
 * @root: for root
 * @total: for all but root together
 * @unit: what one of those stands for
 * @owner_error: the errno past @user or @root
 * @total_error: the errno past @total
 */
struct kt_limit {
	unsigned int user;
	unsigned int root;
	unsigned int total;
	unsigned int unit;
	int owner_error;
	int total_error;
};

#define SIZED_AT_LOAD UINT_MAX

static struct kt_limit limits[KT_RESOURCES] = {
	[KT_TRIGGERS] = { 2000000, 16000000, 16000000, 1, -EDQUOT, -ENOSPC },
	[KT_SCHEDULES] = { 4096, 16384, 16384, 1, -EMFILE, -ENFILE },
	[KT_RATE] = { 20000, 200000, 100000, KT_RATE_UNIT, -EBUSY, -EUSERS },
	[KT_MEMORY] = { 256, 2048, SIZED_AT_LOAD, SZ_1M, -ENOBUFS, -ENOBUFS },
};

#define LIMIT_PARAMETER(who, name, resource, text)                          \
	module_param_named(who##_##name, limits[resource].who, uint, 0644); \
	MODULE_PARM_DESC(who##_##name, text)

LIMIT_PARAMETER(user, triggers, KT_TRIGGERS, "Triggers for each user");
LIMIT_PARAMETER(root, triggers, KT_TRIGGERS, "Triggers for root");
LIMIT_PARAMETER(total, triggers, KT_TRIGGERS, "Triggers for all but root");
LIMIT_PARAMETER(user, schedules, KT_SCHEDULES, "Schedules for each user");
LIMIT_PARAMETER(root, schedules, KT_SCHEDULES, "Schedules for root");
LIMIT_PARAMETER(total, schedules, KT_SCHEDULES, "Schedules for all but root");
LIMIT_PARAMETER(user, rate, KT_RATE, "Periodic signals a second for each user");
LIMIT_PARAMETER(root, rate, KT_RATE, "Periodic signals a second for root");
LIMIT_PARAMETER(total, rate, KT_RATE,
		"Periodic signals a second for all but root");
LIMIT_PARAMETER(user, memory, KT_MEMORY, "MiB for each user");
LIMIT_PARAMETER(root, memory, KT_MEMORY, "MiB for root");
LIMIT_PARAMETER(total, memory, KT_MEMORY,
		"MiB for all but root (default: a quarter of RAM)");

static atomic64_t total_used[KT_RESOURCES];
static DEFINE_HASHTABLE(accounts, 6);
static DEFINE_MUTEX(accounts_lock);

void __init kt_quota_init(void)
{
	/* Killing a process frees no named schedule, so leave room for all. */
	if (limits[KT_MEMORY].total == SIZED_AT_LOAD)
		limits[KT_MEMORY].total = totalram_pages() / 4 /
					  (SZ_1M / PAGE_SIZE);
}

static struct kt_account *find_or_add_account(kuid_t owner)
{
	struct kt_account *account;

	lockdep_assert_held(&accounts_lock);

	hash_for_each_possible(accounts, account, link, __kuid_val(owner))
		if (uid_eq(account->owner, owner))
			return account;

	account = kzalloc(sizeof(*account), GFP_KERNEL);
	if (!account)
		return NULL;
	account->queue = alloc_ordered_workqueue("ktrigger-%u", 0,
						 __kuid_val(owner));
	if (!account->queue) {
		kfree(account);
		return NULL;
	}
	account->owner = owner;
	hash_add(accounts, &account->link, __kuid_val(owner));
	return account;
}

struct kt_account *kt_account_get(kuid_t owner)
{
	struct kt_account *account;

	mutex_lock(&accounts_lock);
	account = find_or_add_account(owner);
	if (account)
		account->users++;
	mutex_unlock(&accounts_lock);
	return account;
}

void kt_account_put(struct kt_account *account)
{
	mutex_lock(&accounts_lock);
	if (!--account->users) {
		for (int resource = 0; resource < KT_RESOURCES; resource++)
			WARN_ON_ONCE(atomic64_read(&account->used[resource]));
		hash_del(&account->link);
		destroy_workqueue(account->queue);
		kfree(account);
	}
	mutex_unlock(&accounts_lock);
}

static bool is_root(const struct kt_account *account)
{
	return uid_eq(account->owner, GLOBAL_ROOT_UID);
}

static s64 take(atomic64_t *used, s64 limit, s64 least, s64 most)
{
	s64 before = atomic64_read(used), amount;

	do {
		amount = min(most, limit - before);
		if (amount < least)
			return 0;
	} while (!atomic64_try_cmpxchg(used, &before, before + amount));
	return amount;
}

s64 kt_charge_some(struct kt_account *account, enum kt_resource resource,
		   s64 least, s64 most)
{
	const struct kt_limit *limit = &limits[resource];
	atomic64_t *used = &account->used[resource];
	s64 unit = limit->unit, own, shared;

	if (is_root(account))
		return take(used, READ_ONCE(limit->root) * unit, least, most) ?:
			       limit->owner_error;

	own = take(used, READ_ONCE(limit->user) * unit, least, most);
	if (!own)
		return limit->owner_error;
	shared = take(&total_used[resource], READ_ONCE(limit->total) * unit,
		      least, own);
	if (shared < own)
		atomic64_sub(own - shared, used);
	return shared ?: limit->total_error;
}

int kt_charge(struct kt_account *account, enum kt_resource resource, s64 amount)
{
	s64 charged =
		amount ? kt_charge_some(account, resource, amount, amount) : 0;

	return charged < 0 ? charged : 0;
}

void kt_uncharge(struct kt_account *account, enum kt_resource resource,
		 s64 amount)
{
	atomic64_sub(amount, &account->used[resource]);
	if (!is_root(account))
		atomic64_sub(amount, &total_used[resource]);
}

void kt_queue_work(struct kt_account *account, struct work_struct *work)
{
	queue_work(account->queue, work);
}

bool kt_may_hurry(const struct kt_account *account, u64 now)
{
	return atomic64_read(&account->repaid_at) <= now + HURRY_CREDIT_NS;
}

void kt_charge_hurry(struct kt_account *account, u64 start, u64 end)
{
	s64 cost = (end - start) * HURRY_SHARE;
	s64 before = atomic64_read(&account->repaid_at);

	while (!atomic64_try_cmpxchg(&account->repaid_at, &before,
				     max_t(s64, before, start) + cost))
		;
}
