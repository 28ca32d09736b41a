/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A cron expression, compiled to a bit for each value that matches. */
#ifndef KT_CRON_H
#define KT_CRON_H

#include "zone.h"

#define KT_SHORTEST_MONTH 28

enum kt_cron_field {
	KT_CRON_SECOND,
	KT_CRON_MINUTE,
	KT_CRON_HOUR,
	KT_CRON_DAY,
	KT_CRON_MONTH,
	KT_CRON_WEEKDAY,
	KT_CRON_FIELDS,
};

/* What an expression says, before its day fields are combined. */
struct kt_cron_fields {
	uint64_t values[KT_CRON_FIELDS]; /* Sunday is bit 0 alone */
	bool starred[KT_CRON_FIELDS]; /* it starts with '*' or is '?' */
	uint32_t before_last; /* L-n: bit n */
	uint32_t nearest_workday; /* nW: bit n */
	bool last_workday; /* LW */
	uint8_t last_weekdays; /* dL: bit d */
	uint8_t nth_weekdays[5]; /* d#n: bit d of element n - 1 */
	char remark[1024];
};

struct ktrigger_cron {
	struct ktrigger_zone *zone;
	uint64_t seconds;
	uint64_t minutes;
	uint32_t hours;
	uint32_t months;
	/* A month's length and first weekday settle which of its days match. */
	uint32_t days[4][7];
	/* It keeps to the local clock, rather than to real time. */
	bool fixed;
	char remark[];
};

int kt_cron_parse_fields(struct kt_cron_fields *fields, const char *text,
			 struct ktrigger_error *error);

/* The first local time from @from on that matches; INT64_MAX after @limit. */
int64_t kt_cron_match(const struct ktrigger_cron *cron, int64_t from,
		      int64_t limit);

/* What a change of the clocks does to an expression's times. */
enum kt_gap {
	KT_GAP_NONE, /* it jumps over none of them */
	KT_GAP_SKIPPED,
	KT_GAP_MADE_UP, /* they fire once, at the change */
};

/* Judge the change with which @offset starts. */
enum kt_gap kt_cron_gap(const struct ktrigger_cron *cron,
			const struct ktrigger_offset *offset);

#endif /* KT_CRON_H */
