// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Compiling a cron expression: which days it means, and whether any comes. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cron.h"
#include "fail.h"

#define SUNDAY 0
#define SATURDAY 6

struct month {
	unsigned int length;
	unsigned int first_weekday;
};

static unsigned int weekday_of(struct month month, unsigned int day)
{
	return (month.first_weekday + day - 1) % 7;
}

/* The Monday to Friday nearest to @day, inside its month. */
static unsigned int nearest_workday(struct month month, unsigned int day)
{
	switch (weekday_of(month, day)) {
	case SATURDAY:
		return day > 1 ? day - 1 : day + 2;
	case SUNDAY:
		return day < month.length ? day + 1 : day - 2;
	default:
		return day;
	}
}

static uint32_t matching_days(const struct kt_cron_fields *fields,
			      struct month month)
{
	uint32_t by_date = 0, by_weekday = 0;

	for (unsigned int day = 1; day <= month.length; day++) {
		unsigned int weekdays = fields->values[KT_CRON_WEEKDAY] |
					fields->nth_weekdays[(day - 1) / 7];
		unsigned int left = month.length - day;

		if (fields->values[KT_CRON_DAY] >> day & 1 ||
		    fields->before_last >> left & 1)
			by_date |= 1U << day;
		if (fields->nearest_workday >> day & 1 ||
		    (fields->last_workday && !left))
			by_date |= 1U << nearest_workday(month, day);

		if (left < 7)
			weekdays |= fields->last_weekdays;
		if (weekdays >> weekday_of(month, day) & 1)
			by_weekday |= 1U << day;
	}

	if (fields->starred[KT_CRON_DAY] || fields->starred[KT_CRON_WEEKDAY])
		return by_date & by_weekday;
	return by_date | by_weekday;
}

static struct ktrigger_cron *compile(const struct kt_cron_fields *fields)
{
	size_t remark_size = strlen(fields->remark) + 1;
	struct ktrigger_cron *cron = calloc(1, sizeof(*cron) + remark_size);

	if (!cron)
		return NULL;
	cron->seconds = fields->values[KT_CRON_SECOND];
	cron->minutes = fields->values[KT_CRON_MINUTE];
	cron->hours = fields->values[KT_CRON_HOUR];
	cron->months = fields->values[KT_CRON_MONTH];
	cron->fixed = !fields->starred[KT_CRON_MINUTE] &&
		      !fields->starred[KT_CRON_HOUR];
	for (unsigned int extra = 0; extra < 4; extra++) {
		for (unsigned int first = 0; first < 7; first++) {
			struct month month = { KT_SHORTEST_MONTH + extra,
					       first };

			cron->days[extra][first] = matching_days(fields, month);
		}
	}
	memcpy(cron->remark, fields->remark, remark_size);
	return cron;
}

static int check_fires(const struct ktrigger_cron *cron, const char *text,
		       unsigned int flags, struct ktrigger_error *error)
{
	/* These years start every month, short or long, on every weekday. */
	int64_t from = kt_days(2000, 1, 1) * KT_DAY;
	int64_t to = kt_days(2028, 1, 1) * KT_DAY;
	int64_t next;

	if (kt_cron_match(cron, from, to) == INT64_MAX)
		return kt_fail(
			error, -ENODATA,
			"\"%.128s\" never fires: none of its months has such a day",
			text);
	if (!(flags & KTRIGGER_CRON_HISTORIC) &&
	    ktrigger_cron_next(cron, time(NULL), &next))
		return kt_fail(
			error, -ENODATA,
			"\"%.128s\" never fires in %s: the clocks always go forward over its times",
			text, cron->zone->name);
	return 0;
}

int ktrigger_cron_parse(struct ktrigger_cron **cron, const char *text,
			struct ktrigger_zone *zone, unsigned int flags,
			struct ktrigger_error *error)
{
	struct kt_cron_fields fields;
	struct ktrigger_cron *made;
	int ret;

	if (flags & ~KTRIGGER_CRON_HISTORIC)
		return kt_fail(error, -EINVAL, "unknown cron flags %#x", flags);
	ret = kt_cron_parse_fields(&fields, text, error);
	if (ret)
		return ret;
	made = compile(&fields);
	if (!made)
		return kt_fail(error, -ENOMEM,
			       "no memory for a cron expression");

	if (zone)
		made->zone = ktrigger_zone_ref(zone);
	else
		ret = ktrigger_zone_open(&made->zone, NULL, error);
	if (!ret)
		ret = check_fires(made, text, flags, error);
	if (ret) {
		ktrigger_cron_free(made);
		return ret;
	}
	*cron = made;
	return 0;
}

void ktrigger_cron_free(struct ktrigger_cron *cron)
{
	if (!cron)
		return;
	ktrigger_zone_close(cron->zone);
	free(cron);
}

struct ktrigger_zone *ktrigger_cron_zone(const struct ktrigger_cron *cron)
{
	return cron->zone;
}

const char *ktrigger_cron_remark(const struct ktrigger_cron *cron)
{
	return cron->remark[0] ? cron->remark : NULL;
}
