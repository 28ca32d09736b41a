/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A time zone in memory: a table of transitions, and then a yearly rule. */
#ifndef KT_ZONE_H
#define KT_ZONE_H

#include <stdatomic.h>
#include <sys/stat.h>

#include "civil.h"
#include "rule.h"

/* Every offset from UTC is smaller than this, either way. */
#define KT_OFFSET_BOUND (26 * KT_HOUR)

struct kt_zone_type {
	const char *abbreviation;
	int32_t offset;
	bool daylight;
};

/* Only @references changes once the zone is open. */
struct ktrigger_zone {
	atomic_uint references;
	char *name;

	char *path; /* NULL if no file bears on the zone */
	struct stat status; /* of @path when read; zero if it was absent */
	uint8_t *file; /* its bytes, which hold the table's abbreviations */

	size_t transition_count;
	int64_t *transitions; /* ascending */
	const uint8_t *transition_types; /* in @file; they index @types */
	struct kt_zone_type *types; /* the first holds before any transition */
	struct kt_rule rule; /* holds from the last transition on */
};

/* Fill in the table and the rule from the @size bytes of @zone->file. */
int kt_tzif_parse(struct ktrigger_zone *zone, size_t size,
		  struct ktrigger_error *error);

/*
 * As ktrigger_zone_to_utc(), for a local time in seconds. @passes gets the
 * first and the last instant, which are equal unless the time is repeated.
 */
int kt_zone_resolve(const struct ktrigger_zone *zone, int64_t local,
		    int64_t passes[2]);

/* The instant from which the zone repeats with the calendar. */
int64_t kt_zone_settled(const struct ktrigger_zone *zone);

#endif /* KT_ZONE_H */
