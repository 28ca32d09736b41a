// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What each user takes of the daemon, and the limits on that. */
#include <errno.h>
#include <pwd.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../slots/ledger.h"
#include "account.h"
#include "fail.h"
#include "job.h"

#define SECONDS_PER_HOUR UINT64_C(3600)
#define SLOTS_PER_HOUR (USER_SLOTS_PER_SECOND * SECONDS_PER_HOUR)
#define MINUTE (60 * SECOND)

/* The start of 2000: no update of a zone changes what a job was charged. */
#define SAMPLE_TIME (946684800 * SECOND)

static int compare_accounts(const void *a, const void *b)
{
	const struct account *left = a, *right = b;

	return (left->uid > right->uid) - (left->uid < right->uid);
}

struct account *account_get(struct daemon *daemon, uid_t uid)
{
	struct account key = { .uid = uid,
			       .limited = !is_admin(daemon, uid),
			       .history = daemon->options.history,
			       .recount = true };
	struct account **node =
		need(tsearch(&key, &daemon->accounts, compare_accounts));

	if (*node == &key)
		*node = memcpy(need(malloc(sizeof(key))), &key, sizeof(key));
	return *node;
}

static void account_free(void *data)
{
	struct account *account = data;

	free(account->name);
	free(account);
}

void accounts_free(struct daemon *daemon)
{
	tdestroy(daemon->accounts, account_free);
}

const char *account_name(struct account *account)
{
	const struct passwd *entry;

	if (account->name ||
	    read_clock(CLOCK_BOOTTIME) < account->nameless_until)
		return account->name;
	errno = 0;
	entry = getpwuid(account->uid);

	/* Containers often run under a uid that has no name. */
	if (entry)
		set_text(&account->name, entry->pw_name);
	else if (account->uid == geteuid() && (!errno || errno == ENOENT))
		account->name = format_text("%u", account->uid);
	else
		account->nameless_until = read_clock(CLOCK_BOOTTIME) + MINUTE;
	return account->name;
}

bool account_is_called(struct account *account, const char *name)
{
	return account_name(account) && !strcmp(account->name, name);
}

static void have_pruned(void *daemon, uid_t owner, const char *name,
			const char *keys)
{
	struct job *job = job_get(daemon, owner, name);

	ledger_add_job(job);
	job_unref(job);
}

/* Equal shares, so that a busy job does not push out a nightly one's history. */
static void share_history(const void *node, VISIT when, void *data)
{
	struct account *account = *(struct account *const *)node;
	struct daemon *daemon = data;
	unsigned int jobs;

	if ((when != leaf && when != postorder) || !account->limited ||
	    !account->recount)
		return;
	jobs = store_count_jobs(daemon->store, account->uid);
	account->history = MIN(MAX(USER_RECORDS_MAX / MAX(jobs, 1), 1),
			       daemon->options.history);
	store_each_overgrown(daemon->store, account->uid, account->history,
			     have_pruned, daemon);
	account->recount = store_check_and_log(daemon->store);
}

void accounts_share_history(struct daemon *daemon)
{
	twalk_r(daemon->accounts, share_history, daemon);
}

static uint64_t most_slots_per_hour(const struct job_def *def)
{
	uint64_t slot, end, count = 0;

	if (def->when != JOB_WHEN_CRON)
		return def->every ? SECONDS_PER_HOUR * SECOND / def->every : 0;

	/* Every minute in which it fires is like the first. */
	slot = job_def_next(def, 0, SAMPLE_TIME - 1);
	for (end = slot - slot % MINUTE + MINUTE; slot && slot < end;
	     count += 60)
		slot = job_def_next(def, 0, slot);
	return count;
}

void account_charge(struct account *account, const struct job_def *def,
		    int sign)
{
	if (!def || def->file)
		return;
	account->jobs += sign;
	account->slots_per_hour += sign * most_slots_per_hour(def);
	for (size_t i = 0; i < def->pair_count; i++)
		account->key_bytes += sign * (strlen(def->pairs[i].key) +
					      strlen(def->pairs[i].value));
}

uint64_t account_spend_slot(struct account *account, const struct job_def *def)
{
	uint64_t now = read_clock(CLOCK_BOOTTIME), spare;

	if (!account->limited || def->file)
		return 0;

	/* They share what its other jobs leave, a second's worth at a time. */
	spare = SLOTS_PER_HOUR -
		MIN(account->slots_per_hour, SLOTS_PER_HOUR - SECONDS_PER_HOUR);
	account->paid_until = MAX(account->paid_until, now) +
			      SECONDS_PER_HOUR * SECOND / spare;
	return MAX(account->paid_until - now, SECOND) - SECOND;
}

int account_check(const struct account *account, const struct job_def *def,
		  struct ktrigger_error *error)
{
	struct account after = *account;

	if (!account->limited)
		return 0;
	account_charge(&after, def, 1);
	if (after.jobs > USER_JOBS_MAX)
		return kt_fail(error, -EDQUOT,
			       "a user may add %d jobs; remove some first",
			       USER_JOBS_MAX);
	if (after.slots_per_hour > SLOTS_PER_HOUR)
		return kt_fail(
			error, -EDQUOT,
			"a user's jobs may come to %d slots a second in all; run this one less often",
			USER_SLOTS_PER_SECOND);
	if (after.key_bytes > USER_KEY_BYTES_MAX)
		return kt_fail(
			error, -EDQUOT,
			"a user's jobs may hold %d MiB of text in all; remove some first",
			USER_KEY_BYTES_MAX >> 20);
	return 0;
}
