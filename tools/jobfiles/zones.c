// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Shares zones among jobs, and moves the jobs over when a zone changes. */
#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "internal.h"

struct job_zones {
	void *by_name;
};

/* It lasts as long as it has calendars. */
struct shared_zone {
	char *name; /* empty for the system's */
	struct job_zones *zones;
	struct ktrigger_zone *rules;

	LIST_HEAD(, job_calendar) calendars;
};

struct job_calendar {
	struct shared_zone *zone;
	struct ktrigger_cron *cron;
	const char *text;

	LIST_ENTRY(job_calendar) link;
};

struct job_zones *job_zones_new(void)
{
	return calloc(1, sizeof(struct job_zones));
}

void job_zones_free(struct job_zones *zones)
{
	free(zones);
}

static int by_name(const void *a, const void *b)
{
	const struct shared_zone *left = a, *right = b;

	return strcmp(left->name, right->name);
}

static int open_rules(struct ktrigger_zone **rules, const char *name,
		      struct ktrigger_error *error)
{
	return ktrigger_zone_open(rules, *name ? name : NULL, error);
}

static void zone_free(struct shared_zone *zone)
{
	ktrigger_zone_close(zone->rules);
	free(zone->name);
	free(zone);
}

static int zone_find(struct shared_zone **result, struct job_zones *zones,
		     const char *name, struct ktrigger_error *error)
{
	struct shared_zone key = { .name = (char *)name };
	struct shared_zone **found = tfind(&key, &zones->by_name, by_name);
	struct shared_zone *zone;
	int err;

	if (found) {
		*result = *found;
		return 0;
	}

	zone = calloc(1, sizeof(*zone));
	if (!zone)
		return out_of_memory(error);
	zone->zones = zones;
	zone->name = strdup(name);
	err = open_rules(&zone->rules, name, error);
	if (!err && (!zone->name || !tsearch(zone, &zones->by_name, by_name)))
		err = out_of_memory(error);
	if (err)
		zone_free(zone);
	else
		*result = zone;
	return err;
}

int calendar_new(struct job_calendar **result, struct job_zones *zones,
		 const char *zone, struct ktrigger_error *error)
{
	struct job_calendar *calendar = calloc(1, sizeof(*calendar));
	int err;

	if (!calendar)
		return out_of_memory(error);
	err = zone_find(&calendar->zone, zones, zone ?: "", error);
	if (err) {
		free(calendar);
		return err;
	}
	LIST_INSERT_HEAD(&calendar->zone->calendars, calendar, link);
	*result = calendar;
	return 0;
}

static int parse_cron(struct job_calendar *calendar, unsigned int flags,
		      struct ktrigger_error *error)
{
	struct ktrigger_cron *cron;
	int err = ktrigger_cron_parse(&cron, calendar->text,
				      calendar->zone->rules, flags, error);

	if (err)
		return err;
	ktrigger_cron_free(calendar->cron);
	calendar->cron = cron;
	return 0;
}

int calendar_set_cron(struct job_calendar *calendar, const char *text,
		      struct ktrigger_error *error)
{
	calendar->text = text;
	return parse_cron(calendar, 0, error);
}

const struct ktrigger_cron *calendar_cron(const struct job_calendar *calendar)
{
	return calendar->cron;
}

struct ktrigger_zone *job_def_zone(const struct job_def *def)
{
	return def->calendar->zone->rules;
}

void calendar_free(struct job_calendar *calendar)
{
	struct shared_zone *zone;

	if (!calendar)
		return;
	zone = calendar->zone;
	LIST_REMOVE(calendar, link);
	ktrigger_cron_free(calendar->cron);
	free(calendar);
	if (LIST_EMPTY(&zone->calendars)) {
		tdelete(zone, &zone->zones->by_name, by_name);
		zone_free(zone);
	}
}

static void refresh_zone(const void *node, VISIT visit, void *changed)
{
	struct shared_zone *zone = *(struct shared_zone *const *)node;
	struct job_calendar *calendar;
	struct ktrigger_zone *rules;

	/* The walk comes to an inner node three times. */
	if (visit != leaf && visit != postorder)
		return;
	if (!ktrigger_zone_changed(zone->rules) ||
	    open_rules(&rules, zone->name, NULL))
		return;

	ktrigger_zone_close(zone->rules);
	zone->rules = rules;
	for (calendar = LIST_FIRST(&zone->calendars); calendar;
	     calendar = LIST_NEXT(calendar, link))
		if (calendar->cron)
			parse_cron(calendar, KTRIGGER_CRON_HISTORIC, NULL);
	*(bool *)changed = true;
}

bool job_zones_refresh(struct job_zones *zones)
{
	bool changed = false;

	twalk_r(zones->by_name, refresh_zone, &changed);
	return changed;
}
