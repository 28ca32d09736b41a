// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Named schedules, and who may do what with them. */
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/sched.h>

#include "registry.h"

#define ALNUM "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

struct kt_name {
	kuid_t owner;
	const char *text;
};

/* By owner, then name. Guarded by registry_lock. */
static struct rb_root registry = RB_ROOT;
static DEFINE_MUTEX(registry_lock);

static struct kt_schedule *schedule_of(const struct rb_node *node)
{
	return rb_entry(node, struct kt_schedule, by_name);
}

static int compare_name(const void *key, const struct rb_node *node)
{
	const struct kt_schedule *schedule = schedule_of(node);
	const struct kt_name *name = key;

	if (!uid_eq(name->owner, schedule->owner))
		return uid_lt(name->owner, schedule->owner) ? -1 : 1;
	return strcmp(name->text, schedule->config.name);
}

static int compare_nodes(struct rb_node *node, const struct rb_node *other)
{
	const struct kt_schedule *schedule = schedule_of(node);
	struct kt_name name = { schedule->owner, schedule->config.name };

	return compare_name(&name, other);
}

/* An empty name passes. The alphabet keeps names safe to print anywhere. */
static bool name_valid(const char *name)
{
	size_t length = strnlen(name, KTRIGGER_NAME_SIZE);

	return length < KTRIGGER_NAME_SIZE &&
	       !memchr_inv(name + length, 0, KTRIGGER_NAME_SIZE - length) &&
	       strspn(name, ALNUM "._-") == length && strchr(ALNUM, name[0]);
}

static int parse_name(struct kt_name *name, u32 owner, const char *text)
{
	name->text = text;
	name->owner = owner == KTRIGGER_SELF ?
			      current_euid() :
			      make_kuid(current_user_ns(), owner);
	return uid_valid(name->owner) && name_valid(text) ? 0 : -EINVAL;
}

static bool is_owner(const struct kt_schedule *schedule)
{
	return uid_eq(schedule->owner, current_euid());
}

u32 kt_granted_access(const struct kt_schedule *schedule)
{
	u32 mode = schedule->config.mode;

	if (is_owner(schedule))
		mode >>= 6;
	else if (in_egroup_p(schedule->group))
		mode >>= 3;
	mode &= KT_ACCESS_ALL;
	if (mode != KT_ACCESS_ALL &&
	    ns_capable_noaudit(&init_user_ns, CAP_DAC_OVERRIDE))
		return KT_ACCESS_ALL;
	return mode;
}

static bool is_visible(const struct kt_schedule *schedule)
{
	return (is_owner(schedule) || kt_granted_access(schedule)) &&
	       kuid_has_mapping(current_user_ns(), schedule->owner);
}

/* Judged at each call: a passed descriptor does not carry it. */
bool kt_may_control(const struct kt_schedule *schedule)
{
	return !kt_is_named(schedule) || is_owner(schedule) ||
	       capable(CAP_FOWNER);
}

struct kt_schedule *kt_registry_create(const struct ktrigger_config *config)
{
	struct kt_schedule *schedule;
	struct rb_node *taken;

	if (!name_valid(config->name))
		return ERR_PTR(-EINVAL);
	schedule = kt_schedule_create(config);
	if (IS_ERR(schedule) || !kt_is_named(schedule))
		return schedule;

	mutex_lock(&registry_lock);
	taken = rb_find_add(&schedule->by_name, &registry, compare_nodes);
	if (!taken) {
		kref_get(&schedule->refs);
		/* Unloading must not drop it in silence. */
		__module_get(THIS_MODULE);
	}
	mutex_unlock(&registry_lock);

	if (taken) {
		kt_schedule_put(schedule);
		return ERR_PTR(-EEXIST);
	}
	return schedule;
}

struct kt_schedule *kt_registry_open(const struct ktrigger_open *request)
{
	struct kt_schedule *schedule;
	struct rb_node *node;
	struct kt_name name;

	if (request->access & ~KT_ACCESS_ALL || !request->name[0] ||
	    parse_name(&name, request->owner, request->name))
		return ERR_PTR(-EINVAL);

	mutex_lock(&registry_lock);
	node = rb_find(&name, &registry, compare_name);
	if (!node || !is_visible(schedule_of(node))) {
		schedule = ERR_PTR(-ENOENT);
	} else if (request->access & ~kt_granted_access(schedule_of(node))) {
		schedule = ERR_PTR(-EACCES);
	} else {
		schedule = schedule_of(node);
		kref_get(&schedule->refs);
	}
	mutex_unlock(&registry_lock);
	return schedule;
}

static struct rb_node *first_after(const struct kt_name *name)
{
	struct rb_node *node = registry.rb_node, *first = NULL;

	while (node) {
		if (!name->text[0] || compare_name(name, node) < 0) {
			first = node;
			node = node->rb_left;
		} else {
			node = node->rb_right;
		}
	}
	return first;
}

struct kt_schedule *kt_registry_next(u32 owner, const char *text)
{
	struct kt_schedule *schedule = ERR_PTR(-ENOENT);
	struct kt_name name;

	if (parse_name(&name, text[0] ? owner : KTRIGGER_SELF, text))
		return ERR_PTR(-EINVAL);

	mutex_lock(&registry_lock);
	for (struct rb_node *node = first_after(&name); node;
	     node = rb_next(node)) {
		if (is_visible(schedule_of(node))) {
			schedule = schedule_of(node);
			kref_get(&schedule->refs);
			break;
		}
		cond_resched();
	}
	mutex_unlock(&registry_lock);
	return schedule;
}

/* The caller's file keeps both the schedule and the module alive meanwhile. */
int kt_registry_destroy(struct kt_schedule *schedule)
{
	bool listed;

	mutex_lock(&registry_lock);
	listed = !RB_EMPTY_NODE(&schedule->by_name);
	if (listed) {
		rb_erase(&schedule->by_name, &registry);
		RB_CLEAR_NODE(&schedule->by_name);
	}
	mutex_unlock(&registry_lock);

	if (listed) {
		kt_schedule_put(schedule);
		module_put(THIS_MODULE);
	}
	return kt_schedule_kill(schedule);
}
